from django.contrib import admin
from django.urls import path

urlpatterns = [
    path("admin/", admin.site.urls),
]

handler400 = "sketchweb.refusals.bad_request"
handler403 = "sketchweb.refusals.forbidden"
handler404 = "sketchweb.refusals.not_found"
handler500 = "sketchweb.refusals.server_error"
