from django.contrib import admin
from django.urls import include, path

from sketchweb import monitoring, openapi
from sketchweb.accounts.views import staff_sign_in

admin.site.site_header = admin.site.site_title = "Sketchweb admin"

urlpatterns = [
    path("", include("sketchweb.drawings.urls")),
    path("", include("annotation.campaigns.urls")),
    path("", include("annotation.review.urls")),
    path("", include("assignments.urls")),
    path("accounts/", include("sketchweb.accounts.urls")),
    path("api/schema", openapi.schema, name="api-schema"),
    path("api/docs", openapi.page, name="api-docs"),
    path("healthz", monitoring.healthz),
    path("metrics", monitoring.metrics),
    # The admin's own form would go round the limit on wrong passwords, and lose a guest's drawings.
    path("admin/login/", staff_sign_in),
    path("admin/", admin.site.urls),
]

handler400 = "sketchweb.refusals.bad_request"
handler403 = "sketchweb.refusals.forbidden"
handler404 = "sketchweb.refusals.not_found"
handler500 = "sketchweb.refusals.server_error"
