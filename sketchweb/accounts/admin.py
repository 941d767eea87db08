from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin

from sketchweb.accounts.models import User


@admin.register(User)
class UserAdmin(DjangoUserAdmin):
    list_display = ["username", "is_guest", "is_staff", "date_joined", "last_login"]
    list_filter = ["is_guest", "is_staff", "is_active", "groups"]
    ordering = ["is_guest", "username"]
