from typing import Annotated

from fastapi import Path, Response

from app.api.call import Call, answer
from app.api.parameters import SESSION, DrmsName, Pages, SessionName
from app.api.routing import new_router, operation
from app.services import reservations
from app.services.sessions import own_session
from schemas.base import Page
from schemas.identity import Scope
from schemas.reservations import ReservationInfo, ReservationState, ReservationTemplate

router = new_router("Reservations")

RESERVATION = "/v1/reservations/{reservationId}"
ReservationId = Annotated[str, Path(alias="reservationId")]


@router.post(
    SESSION + "/reservations",
    status_code=201,
    response_model=ReservationInfo,
    **operation(Scope.RESERVE, 410, answers={202: ReservationInfo}, creates=True),
)
async def request_reservation(call: Call, drms: DrmsName, name: SessionName, template: ReservationTemplate) -> Response:
    """Set slots aside, for jobs that name the reservation in `reservationId`.

    201 means that the scheduler has granted it, and 202 that the request is stored and has yet to be answered.
    """
    session = await own_session(call.gateway, call.caller, drms, name)
    key = await call.idempotency_key()
    info = await reservations.request_reservation(call.gateway, call.caller, session, template, key)
    status = 202 if info.reservation_state == ReservationState.REQUESTED else 201
    return answer(info, status, call.location(RESERVATION.format(reservationId=info.reservation_id)))


@router.get(SESSION + "/reservations", **operation(Scope.READ))
async def list_reservations(call: Call, drms: DrmsName, name: SessionName, paging: Pages) -> Page[ReservationInfo]:
    """List a session's reservations. Those that have ended stay until you delete them."""
    session = await own_session(call.gateway, call.caller, drms, name)
    return await reservations.list_reservations(call.gateway, call.caller, session, paging)


@router.get(RESERVATION, **operation(Scope.READ))
async def get_reservation(call: Call, reservation_id: ReservationId) -> ReservationInfo:
    """Read a reservation that you made or may use. Once it has ended, the answer is 404 and says how."""
    return await reservations.read_reservation(call.gateway, call.caller, reservation_id)


@router.get(RESERVATION + "/template", **operation(Scope.READ))
async def get_reservation_template(call: Call, reservation_id: ReservationId) -> ReservationTemplate:
    """Read a reservation's template as it was submitted."""
    row = await reservations.visible_reservation(call.gateway, call.caller, reservation_id)
    return ReservationTemplate.model_validate_json(row.template)


@router.delete(RESERVATION, status_code=204, **operation(Scope.RESERVE, answers={202: ReservationInfo}))
async def terminate_reservation(call: Call, reservation_id: ReservationId) -> Response:
    """End a reservation's jobs, and then free its slots. 202 means that this is stored and still under way."""
    left = await reservations.terminate_reservation(call.gateway, call.caller, reservation_id)
    return answer(left, 202) if left else Response(status_code=204)
