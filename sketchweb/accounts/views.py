from typing import Any

from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.messages.views import SuccessMessageMixin
from django.db import DEFAULT_DB_ALIAS
from django.db.models import ProtectedError
from django.db.models.deletion import Collector
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django.views.generic import FormView

from sketchweb import push
from sketchweb.accounts import rates
from sketchweb.accounts.forms import DeleteAccountForm, SignInForm, SignUpForm
from sketchweb.accounts.guests import adopt, visitor
from sketchweb.accounts.models import Token, User
from sketchweb.accounts.signals import guest_signing_in
from sketchweb.drawings import deleting, quota
from sketchweb.refusals import Refusal


def _sign_in(request: HttpRequest, user: User) -> None:
    earlier = request.user.pk
    if isinstance(request.user, User) and request.user.is_guest:
        guest_signing_in.send(User, request=request, guest=request.user, user=user)
        adopt(request.user, user)
    login(request, user)
    push.publish(push.user_room(earlier), push.RECHECK_USER)


class SignIn(auth_views.LoginView):
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        _sign_in(self.request, form.get_user())
        return redirect(self.get_success_url())


class SignUp(auth_views.RedirectURLMixin, FormView):
    form_class = SignUpForm
    template_name = "registration/signup.html"
    next_page = "gallery"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **context)

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        rates.SIGN_UPS.spend(rates.address(self.request))
        # Signing in changes the CSRF secret, lest it be someone else's. A guest who signs up is the same
        # person, and their other tabs must go on working.
        secret = self.request.META.get("CSRF_COOKIE") if getattr(self.request.user, "is_guest", False) else None
        _sign_in(self.request, form.save())
        if secret:
            self.request.META["CSRF_COOKIE"] = secret
        return super().form_valid(form)


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "registration/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and your other sessions are signed out."

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        push.publish(push.user_room(self.request.user.pk), push.RECHECK_USER)
        return response


def staff_sign_in(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User) and not request.user.is_guest and not request.user.is_staff:
        messages.info(request, f"{request.user} is not a staff account. Sign in with one to use the admin.")
    return auth_views.redirect_to_login(request.GET.get("next") or reverse("admin:index"))


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    earlier = request.user.pk
    logout(request)
    push.publish(push.user_room(earlier), push.RECHECK_USER)
    return redirect("login")


@login_required
@never_cache
def account(request: HttpRequest, new_token: str = "") -> HttpResponse:
    user = visitor(request)
    context = {"token": Token.objects.filter(user=user).first(), "new_token": new_token}
    storage = {"used": quota.used(user), "allowed": quota.allowed(user)}
    return render(request, "registration/account.html", context | {"storage": storage})


@require_POST
@login_required
def token(request: HttpRequest) -> HttpResponse:
    """The new key is shown in this very answer, so that it is never stored, not even in the session."""
    user = visitor(request)
    if "revoke" in request.POST:
        Token.objects.filter(user=user).delete()
        messages.success(request, "Your token is revoked.")
        response: HttpResponse = redirect("account")
    else:
        response = account(request, Token.issue(user))
    push.publish(push.user_room(user.pk), push.RECHECK_USER)
    return response


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    form = DeleteAccountForm(request, user)
    if not form.is_valid():
        return render(request, "registration/delete.html", {"form": form})
    room = push.user_room(user.pk)
    try:
        # This raises before anything is deleted. Drawings may be large, so they then go first, bit by bit.
        Collector(DEFAULT_DB_ALIAS).collect([user])
        deleting.delete(user.drawings.all())
        user.delete()
    except ProtectedError as error:
        kinds = ", ".join(sorted({str(row._meta.verbose_name_plural) for row in error.protected_objects}))
        raise Refusal(f"Other people's work depends on your {kinds}. Delete those first.") from None
    logout(request)
    push.publish(room, push.RECHECK_USER)
    messages.success(request, "Your account and your drawings are deleted.")
    return redirect("login")
