"""Signing in and out. These are the only pages that take a form's POST themselves."""

from typing import Any, cast

from axes.utils import reset
from django.conf import settings
from django.contrib.auth import login, update_session_auth_hash, views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods

from annotation.managing.actions import accounts
from frontend import single_sign_on
from frontend.forms import FirstManagerForm, SignInForm
from modelling.core.errors import UserError

CAME_BY_LINK = "came_by_link"


def _form_page(request: HttpRequest, form: Any, title: str, button: str, text: str = "") -> HttpResponse:
    return render(
        request, "accounts/form.html", {"form": form, "title": title, "button": button, "text": text}
    )


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "problem.html", {"message": accounts.SPENT_LINK}, status=410)


def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    if not accounts.live_links(secret).filter(user=None).exists():
        return _spent(request)
    form = FirstManagerForm(request.POST or None)
    if not form.is_valid():
        text = "Create the first manager. This account can create projects and invite the team."
        return _form_page(request, form, "Welcome to ChemTables", "Create account", text)
    try:
        user = accounts.create_first_manager(
            secret, form.cleaned_data["username"], form.cleaned_data["password1"]
        )
    except UserError:
        return _spent(request)
    login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
    return redirect("projects")


@require_http_methods(["GET", "HEAD", "POST"])
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Only the button spends it: mail scanners and chat previews open every link that they see."""
    if request.method != "POST":
        owner = accounts.owner_of_link(secret)
        return render(request, "accounts/link.html", {"owner": owner}) if owner else _spent(request)
    try:
        login(request, accounts.redeem_link(secret), settings.AUTHENTICATION_BACKENDS[-1])
    except UserError:
        return _spent(request)
    request.session[CAME_BY_LINK] = True
    return redirect("password")


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    """A sign-in link is also how a forgotten password is reset, so after one the old is not asked for."""
    by_link = request.session.get(CAME_BY_LINK)
    user = cast(User, request.user)
    form = (SetPasswordForm if by_link else PasswordChangeForm)(user, request.POST or None)
    if not form.is_valid():
        text = f"You are signed in as {request.user}. With a password you can sign in again without a link."
        return _form_page(request, form, "Choose a password", "Save password", text if by_link else "")
    update_session_auth_hash(request, form.save())
    reset(username=user.username)
    request.session.pop(CAME_BY_LINK, None)
    return redirect("projects")


def refused_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """In place of Django's page for a failed CSRF check."""
    again = request.path != reverse("sign_out")
    return render(request, "accounts/refused_form.html", {"reason": reason, "again": again}, status=403)


SIGN_IN = {
    "title": "Sign in",
    "button": "Sign in",
    "hint": "No password, or forgotten it? Ask your administrator for a sign-in link.",
    "single_sign_on": lambda: bool(settings.OIDC["issuer"]),
}
urlpatterns = [
    path(
        "sign-in/",
        views.LoginView.as_view(
            template_name="accounts/form.html", form_class=SignInForm, extra_context=SIGN_IN
        ),
        name="sign_in",
    ),
    path("sign-out/", views.LogoutView.as_view(), name="sign_out"),
    path("sign-in/company/", single_sign_on.start, name="company_sign_in"),
    path("sign-in/company/done/", single_sign_on.finish, name="company_signed_in"),
    path("password/", change_password, name="password"),
    path("setup/<str:secret>/", set_up, name="setup"),
    path("link/<str:secret>/", open_link, name="link"),
]
