"""Sessions, and the leases by which applications hold them open."""

import secrets
import time
from collections.abc import Sequence

from app.auth.caller import Caller
from app.gateway import Gateway
from app.ids import Kind
from app.services.removal import remove_paths
from app.services.views import cut_page, position_of
from app.store import keys, sessions, tables, webhooks
from app.store.keys import Key
from app.store.rows import session_folder
from app.store.sql import Tx, Values
from app.store.tables import Session
from schemas.base import Page
from schemas.errors import InvalidSession, InvalidState, NameTaken, NotFound
from schemas.jobs import Paging
from schemas.sessions import DEFAULT_SESSION, Lease, LeaseRequest, SessionInfo, SessionRequest

_DEFAULT_TTL = 300


def destroyed() -> InvalidSession:
    return InvalidSession("The session has been destroyed. Its jobs can still be reached by their ids.")


async def own_session(gateway: Gateway, caller: Caller, drms: str, name: str) -> Session:
    site = gateway.site(drms)
    # PostgreSQL cannot even be asked for a NUL.
    if "\0" not in name and (session := await gateway.db.peek(sessions.find_session, caller.user, site.name, name)):
        return session
    if name != DEFAULT_SESSION:
        raise InvalidSession(f"You have no session {name!r} on {drms}. Only {DEFAULT_SESSION!r} need not be created.")
    row = _new_row(gateway, caller, drms, SessionRequest(session_name=name))
    return await gateway.db.write(lambda tx: sessions.find_session(tx, caller.user, drms, name) or _insert(tx, row))


async def create_session(
    gateway: Gateway, caller: Caller, drms: str, request: SessionRequest, key: Key | None
) -> SessionInfo:
    row = _new_row(gateway, caller, drms, request)

    def create(tx: Tx) -> Session:
        if earlier := keys.earlier_resource(tx, key):
            if (session := sessions.get_session(tx, earlier)) and session.name:
                return session
            raise destroyed()
        if sessions.find_session(tx, caller.user, drms, row["name"]):
            raise NameTaken(f"You already have a session {row['name']!r} on {drms}. Use it, or choose another name.")
        keys.remember(tx, key, row["id"])
        return _insert(tx, row)

    return await describe_session(gateway, await gateway.db.write(create))


def _new_row(gateway: Gateway, caller: Caller, drms: str, request: SessionRequest) -> Values:
    return {
        "id": gateway.ids.one(),
        "owner": caller.user,
        "account": caller.account.name,
        "drms": drms,
        "name": request.session_name or f"session-{secrets.token_hex(6)}",
        "work_root": gateway.site(drms).settings.work_root_of(caller.account),
        "pack_jobs": bool(request.pack_jobs),
        "created_at": time.time(),
    }


def _insert(tx: Tx, row: Values) -> Session:
    sessions.insert_session(tx, row)
    return Session(**row)


async def describe_session(gateway: Gateway, session: Session) -> SessionInfo:
    return _session_info(session, await gateway.db.peek(sessions.live_leases, [session.id]))


async def list_sessions(gateway: Gateway, caller: Caller, drms: str, paging: Paging) -> Page[SessionInfo]:
    after = position_of(paging) or 0
    rows = await gateway.db.read(sessions.list_sessions, caller.user, gateway.site(drms).name, after, paging.limit + 1)
    page, cursor = cut_page(rows, paging, lambda session: session.id)
    leases = await gateway.db.read(sessions.live_leases, [session.id for session in page])
    return Page[SessionInfo](items=[_session_info(session, leases) for session in page], next=cursor)


def _session_info(session: Session, leases: Sequence[tables.Lease]) -> SessionInfo:
    return SessionInfo(
        session_name=session.name,
        drms=session.drms,
        directory=session_folder(session.work_root, session.id),
        pack_jobs=session.pack_jobs,
        created_at=session.created_at,
        leases=[_lease_info(lease) for lease in leases if lease.session_id == session.id],
    )


def _lease_info(lease: tables.Lease) -> Lease:
    return Lease(lease_id=Kind.LEASE.spell(lease.id), holder=lease.holder, ttl=lease.ttl, expires_at=lease.expires_at)


async def destroy_session(gateway: Gateway, session: Session, force: bool) -> None:
    def destroy(tx: Tx) -> bool:
        if not sessions.is_open(tx, session.id):
            raise destroyed()
        if not force and (leases := sessions.live_leases(tx, [session.id])):
            holders = ", ".join(lease.holder or Kind.LEASE.spell(lease.id) for lease in leases[:20])
            raise InvalidState(f"The session is open in: {holders}. Wait until they close it, or add ?force=true.")
        sessions.unname_session(tx, session.id)
        for webhook in webhooks.of_session(tx, session.id):
            webhooks.delete_webhook(tx, webhook)
        return sessions.is_deserted(tx, session.id)

    if await gateway.db.write(destroy):
        await remove_paths(gateway, session, [session_folder(session.work_root, session.id)])


async def open_lease(gateway: Gateway, session: Session, request: LeaseRequest, key: Key | None) -> Lease:
    ttl = request.ttl or _DEFAULT_TTL
    lease = tables.Lease(
        id=gateway.ids.one(),
        session_id=session.id,
        holder=request.holder,
        ttl=ttl,
        expires_at=time.time() + ttl,
    )

    def take(tx: Tx) -> tables.Lease:
        if earlier := keys.earlier_resource(tx, key):
            return _live_lease(tx, session, Kind.LEASE.spell(earlier))
        if not sessions.is_open(tx, session.id):
            raise destroyed()
        keys.remember(tx, key, lease.id)
        sessions.put_lease(tx, lease)
        return lease

    return _lease_info(await gateway.db.write(take))


async def renew_lease(gateway: Gateway, session: Session, lease_id: str, request: LeaseRequest) -> Lease:
    def renew(tx: Tx) -> tables.Lease:
        old = _live_lease(tx, session, lease_id)
        ttl, holder = request.ttl or old.ttl, request.holder or old.holder
        lease = tables.Lease(id=old.id, session_id=session.id, holder=holder, ttl=ttl, expires_at=time.time() + ttl)
        sessions.put_lease(tx, lease)
        return lease

    return _lease_info(await gateway.db.write(renew))


async def close_lease(gateway: Gateway, session: Session, lease_id: str) -> None:
    await gateway.db.write(lambda tx: sessions.delete_lease(tx, _live_lease(tx, session, lease_id).id))


def _live_lease(tx: Tx, session: Session, lease_id: str) -> tables.Lease:
    for lease in sessions.live_leases(tx, [session.id]):
        if lease.id == Kind.LEASE.read(lease_id):
            return lease
    raise NotFound(f"The lease {lease_id!r} has lapsed, was closed or never was. Open the session again.")
