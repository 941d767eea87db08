"""Visitors who have not signed up."""

import uuid

from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.db.models import ManyToOneRel, QuerySet
from django.http import HttpRequest

from sketchweb.accounts import rates
from sketchweb.accounts.models import User


def visitor(request: HttpRequest) -> User:
    """The request's user. Someone new becomes a guest."""
    if isinstance(request.user, User):
        return request.user
    rates.GUESTS.spend(rates.address(request))
    guest = User.objects.create_user(f"guest-{uuid.uuid4().hex}", is_guest=True)
    login(request, guest)
    return guest


@transaction.atomic
def adopt(guest: User, user: User) -> None:
    """Give `user` every row, in any app, that points at `guest`, and delete the guest."""
    for relation in User._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ManyToOneRel) or relation.one_to_one:
            continue
        field = relation.field.name
        rows = relation.related_model._base_manager.filter(**{field: guest})
        if not _reassigned(rows, field, user):
            # Some are rows that the user has already, such as the use of one share link.
            for key in list(rows.values_list("pk", flat=True)):
                _reassigned(rows.filter(pk=key), field, user)
    guest.delete()


def _reassigned(rows: QuerySet, field: str, user: User) -> bool:
    try:
        with transaction.atomic():
            rows.update(**{field: user})
    except IntegrityError:
        return False
    return True
