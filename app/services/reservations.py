"""Stores what users ask of reservations, and waits a little for the leader to carry it out."""

import json
import time
from collections.abc import Iterable

from adapters.accounts import find_account
from adapters.reservations import Reserved
from app.auth.caller import Caller
from app.engine.site import Site
from app.gateway import Gateway
from app.ids import Kind
from app.services.access import require_account
from app.services.sessions import destroyed
from app.services.views import cut_page, position_of
from app.store import keys, reservations, sessions
from app.store.keys import Key
from app.store.reservations import Reservation, granted_as, users_of
from app.store.sql import Tx, Values
from app.store.tables import Session
from app.translate.window import window_of
from schemas.base import Page
from schemas.errors import DeniedByDrms, Gone, InvalidArgument, NotFound, TryLater, UnsupportedOperation
from schemas.jobs import Paging
from schemas.machines import SlotInfo
from schemas.reservations import ReservationInfo, ReservationTemplate
from schemas.reservations import ReservationState as State

_PATIENCE = 10


def require_reservations(site: Site) -> None:
    if reason := site.why_no_reservations():
        raise UnsupportedOperation(reason)


async def request_reservation(
    gateway: Gateway, caller: Caller, session: Session, template: ReservationTemplate, key: Key | None
) -> ReservationInfo:
    site, db = gateway.site(session.drms), gateway.db
    require_reservations(site)
    if not (reservation_id := await db.peek(keys.earlier_resource, key)):
        require_account(caller, session)
        _check(site, template)
        values = _new_row(gateway.ids.one(), site, session, template)
        reservation_id = await db.write(_store, values, key, site.settings.reservations.max_per_user)
    row = await _after(gateway, site, reservation_id, State.REQUESTED)
    if row and row.state == State.REFUSED:
        await db.write(_take_back, row, key)
        raise (DeniedByDrms if row.denied else InvalidArgument)(row.annotation or "")
    if row is None or row.ended_at:
        raise Gone("This request made a reservation before, which has since ended. For a new one, use a new key.")
    return (await describe(gateway, caller, [row]))[0]


def _check(site: Site, template: ReservationTemplate) -> None:
    caps, slots = site.settings.reservations, template.min_slots or 1
    if not site.accepting:
        raise TryLater(f"{site.name} takes no new work for now: an administrator has stopped its intake.")
    if (length := window_of(template, time.time(), caps.max_advance).length) > caps.max_duration:
        raise InvalidArgument(f"It would last {length} s, and the site allows {caps.max_duration}. Shorten it.")
    if caps.max_slots and slots > caps.max_slots:
        raise InvalidArgument(f"minSlots is {slots}, and the site allows {caps.max_slots}. Ask for fewer.")
    if (template.max_slots or slots) < slots:
        raise InvalidArgument("maxSlots is below minSlots. Raise it, or leave it out.")
    for name in template.users_acl or ():
        try:
            find_account(name)
        except DeniedByDrms:
            raise InvalidArgument(f"usersACL: there is no account {name!r}. Check the spelling.") from None


def _new_row(reservation_id: int, site: Site, session: Session, template: ReservationTemplate) -> Values:
    spelt = Kind.RESERVATION.spell(reservation_id)
    return {
        "id": reservation_id,
        "owner": session.owner,
        "account": session.account,
        "drms": site.name,
        "session_id": session.id,
        "name": template.reservation_name or f"reservation-{spelt}",
        "template": template.to_json(),
        "users": json.dumps(list(dict.fromkeys(template.users_acl or [session.account]))),
        "tag": site.reservation_prefix + spelt,
        "state": State.REQUESTED,
        "deleted": False,
    }


def _store(tx: Tx, values: Values, key: Key | None, most: int) -> int:
    if earlier := keys.earlier_resource(tx, key):
        return earlier
    if not sessions.is_open(tx, values["session_id"]):
        raise destroyed()
    if sum(row.owner == values["owner"] for row in reservations.live(tx, values["drms"])) >= most:
        raise DeniedByDrms(f"You have {most} reservations here, which is all that the site allows. Delete one first.")
    keys.remember(tx, key, values["id"])
    reservations.insert_reservation(tx, values)
    return int(values["id"])


def _take_back(tx: Tx, row: Reservation, key: Key | None) -> None:
    keys.forget(tx, key, row.id)
    reservations.change(tx, row, {"deleted": True})


async def _after(gateway: Gateway, site: Site, reservation_id: int, state: State) -> Reservation | None:
    """The reservation once it has left a state, or as it is when that takes too long."""
    until = time.monotonic() + _PATIENCE
    with gateway.hub.listen(reservation_id) as bell:
        while (row := await gateway.db.peek(reservations.get_reservation, reservation_id)) and row.state == state:
            if site.outage or gateway.hub.closing or not await bell.wait(until - time.monotonic()):
                break
    return row


def may_see(caller: Caller, row: Reservation) -> bool:
    return row.owner == caller.user or (caller.account.name in users_of(row) and not caller.shares_account)


async def visible_reservation(gateway: Gateway, caller: Caller, reservation_id: str) -> Reservation:
    row = await gateway.db.peek(reservations.get_reservation, Kind.RESERVATION.read(reservation_id))
    if row is None or row.deleted or not may_see(caller, row):
        raise NotFound(f"You have no reservation {reservation_id!r}. Check the id; one that was deleted is gone.")
    return row


async def read_reservation(gateway: Gateway, caller: Caller, reservation_id: str) -> ReservationInfo:
    row = await visible_reservation(gateway, caller, reservation_id)
    if row.ended_at:
        raise NotFound(f"The reservation is {row.state}. {row.annotation}")
    return (await describe(gateway, caller, [row]))[0]


async def terminate_reservation(gateway: Gateway, caller: Caller, reservation_id: str) -> ReservationInfo | None:
    """None once it is gone."""
    row = await visible_reservation(gateway, caller, reservation_id)
    if row.owner != caller.user:
        raise DeniedByDrms("You may use this reservation, but only its owner may delete it.")

    def terminate(tx: Tx) -> None:
        if now := reservations.get_reservation(tx, row.id):
            # A DRMS that is no longer configured has no leader to do it.
            gone = now.ended_at or now.drms not in gateway.sites
            reservations.change(tx, now, {"deleted": True} if gone else {"state": State.TERMINATING})

    await gateway.db.write(terminate)
    site = gateway.sites.get(row.drms)
    left = site and await _after(gateway, site, row.id, State.TERMINATING)
    return (await describe(gateway, caller, [left]))[0] if left and not left.deleted else None


async def list_reservations(
    gateway: Gateway, caller: Caller, session: Session, paging: Paging
) -> Page[ReservationInfo]:
    require_reservations(gateway.site(session.drms))
    rows = await gateway.db.read(reservations.of_session, session.id, position_of(paging) or 0, paging.limit + 1)
    page, cursor = cut_page(rows, paging, lambda row: row.id)
    return Page[ReservationInfo](items=await describe(gateway, caller, page), next=cursor)


async def describe(gateway: Gateway, caller: Caller, rows: Iterable[Reservation]) -> list[ReservationInfo]:
    names: dict[int, str | None] = {}
    infos = []
    for row in rows:
        if row.owner == caller.user and row.session_id not in names:
            session = await gateway.db.peek(sessions.get_session, row.session_id)
            names[row.session_id] = session.name if session else None
        granted = granted_as(row)
        infos.append(
            ReservationInfo(
                reservation_id=Kind.RESERVATION.spell(row.id),
                reservation_name=row.name,
                reservation_state=row.state,
                annotation=row.annotation,
                drms=row.drms,
                session_name=names.get(row.session_id),
                **(_facts(granted) if granted else {"users_acl": users_of(row)}),
            )
        )
    return infos


def describe_foreign(site: Site, granted: Reserved) -> ReservationInfo:
    return ReservationInfo(
        reservation_id=granted.native_id,
        reservation_name=granted.name,
        reservation_state=State.GRANTED,
        drms=site.name,
        **_facts(granted),
    )


def _facts(granted: Reserved) -> Values:
    return {
        "native_id": granted.native_id,
        "reserved_start_time": granted.start,
        "reserved_end_time": granted.end,
        "users_acl": granted.users,
        "reserved_slots": granted.slots,
        "reserved_machines": [SlotInfo(machine_name=name, slots=slots) for name, slots in granted.machines] or None,
    }
