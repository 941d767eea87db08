from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.campaigns.api import contributor, organiser
from annotation.campaigns.pages import contributing, organising

app_name = "campaigns"

router = SimpleRouter(trailing_slash=False)
router.register("api/campaigns", organiser.Campaigns, "api")
for name, view in {
    "tasks": organiser.Tasks,
    "contributors": organiser.Contributors,
    "invitations": organiser.Invitations,
    "events": organiser.Events,
}.items():
    router.register(f"api/campaigns/(?P<campaign>{organiser.UUID})/{name}", view, f"api-{name}")

urlpatterns = [
    path("campaigns/", organising.campaigns, name="list"),
    path("campaigns/new/", organising.create, name="new"),
    path("campaigns/<uuid:pk>/", organising.dashboard, name="dashboard"),
    path("campaigns/<uuid:pk>/settings/", organising.settings, name="settings"),
    path("campaigns/<uuid:pk>/people/", organising.people, name="people"),
    path("campaigns/<uuid:pk>/links/", organising.invitations, name="links"),
    path("campaigns/<uuid:pk>/tasks/", organising.tasks, name="tasks"),
    path("campaigns/<uuid:pk>/tasks/<int:number>/", organising.task, name="task"),
    path("campaigns/<uuid:pk>/preview/", contributing.preview, name="preview"),
    path("contribute/<str:key>/", contributing.contribute, name="join"),
    *router.urls,
    path("api/contribute/links/<str:key>", contributor.Link.as_view()),
    path("api/contribute/templates", contributor.Templates.as_view()),
    path("api/contribute/tutorials/<str:kind>", contributor.Lessons.as_view()),
    path("api/contribute/tutorials/<str:kind>/<int:step>", contributor.Practice.as_view()),
    path("api/contribute/tutored", contributor.Tutored.as_view()),
    path("api/contribute/tasks", contributor.NextTasks.as_view()),
    path("api/contribute/tasks/<uuid:task>/vote", contributor.CastVote.as_view()),
    path("api/contribute/tasks/<uuid:task>/skip", contributor.Skip.as_view()),
    path("api/contribute/drawings", contributor.Drawings.as_view()),
]
