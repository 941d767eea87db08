from django.urls import path

from sketchweb.accounts import views

urlpatterns = [
    path("", views.account, name="account"),
    path("login/", views.SignIn.as_view(), name="login"),
    path("logout/", views.sign_out, name="logout"),
    path("signup/", views.SignUp.as_view(), name="signup"),
    path("password/", views.ChangePassword.as_view(), name="password_change"),
    path("token/", views.token, name="token"),
    path("delete/", views.delete_account, name="delete-account"),
]
