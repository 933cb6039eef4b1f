"""The forms for signing in. They take user names as the Members page does."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordMixin, UsernameField
from django.contrib.auth.models import User

from annotation.managing.actions.accounts import checked_name, find_user
from modelling.core.errors import UserError


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That user name and password don't match an account.",
    }

    def clean_username(self) -> str:
        """The account's own spelling, under which failed attempts are counted too."""
        typed = self.cleaned_data["username"]
        user = find_user(typed)
        return user.username if user else typed.casefold()


class FirstManagerForm(SetPasswordMixin, forms.Form):
    username = UsernameField(widget=forms.TextInput({"autofocus": True}))
    password1, password2 = SetPasswordMixin.create_password_fields()

    def clean_username(self) -> str:
        try:
            name = checked_name(self.cleaned_data["username"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        if find_user(name):
            raise forms.ValidationError("There already is an account of that name.")
        return name

    def clean(self) -> dict[str, Any] | None:
        self.validate_passwords()
        self.validate_password_for_user(User(username=self.cleaned_data.get("username", "")))
        return super().clean()
