from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest

from sketchweb.accounts import rates
from sketchweb.accounts.models import User
from sketchweb.refusals import TooOften


@contextmanager
def password_attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Count an attempt before it is made, so that many at once cannot slip through, and give it back if right."""
    place = rates.address(request)
    counts = [(rates.WRONG_PASSWORDS_FOR_ONE, (place, username.casefold())), (rates.WRONG_PASSWORDS, place)]
    try:
        for rate, who in counts:
            rate.spend(who)
    except TooOften as refusal:
        raise forms.ValidationError(str(refusal.detail)) from None
    yield
    for rate, who in counts:
        rate.refund(who)


class SignInForm(auth_forms.AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        with password_attempt(self.request, self.cleaned_data.get("username", "")):
            return super().clean()


class SignUpForm(auth_forms.UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth_forms.UsernameField}


class DeleteAccountForm(forms.Form):
    password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.user = request, user
        if user.is_guest:
            del self.fields["password"]

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        with password_attempt(self.request, self.user.username):
            if not self.user.check_password(password):
                raise forms.ValidationError("That is not your password.")
        return password
