from django.urls import path

from annotation.review import api
from annotation.review.pages import case, charts, learning, queue, reports

app_name = "review"
urlpatterns = [
    path("reports/", reports.reports, name="reports"),
    path("review/", queue.queue, name="queue"),
    path("review/bulk/", queue.bulk, name="bulk"),
    path("review/audit/", queue.audit, name="audit"),
    path("review/cases/<int:case_id>/", case.page, name="case"),
    path("review/charts/", charts.page, name="charts"),
    path("review/datasets/", learning.dataset_list, name="datasets"),
    path("review/datasets/<int:dataset_id>/delete/", learning.delete_dataset, name="delete-dataset"),
    path("review/datasets/<int:dataset_id>/train/", learning.train, name="train"),
    path("review/datasets/<int:dataset_id>/<slug:name>.jsonl.gz", learning.download, name="download"),
    path("review/models/", learning.run_list, name="runs"),
    path("review/models/roll-back/", learning.roll_back, name="roll-back"),
    path("review/runs/<int:run_id>/", learning.run_page, name="run"),
    path("review/runs/<int:run_id>/cancel/", learning.cancel, name="cancel"),
    path("review/runs/<int:run_id>/promote/", learning.promote, name="promote"),
    path("api/drawings/<uuid:drawing_id>/report", api.Report.as_view()),
    path("api/drawings/<uuid:drawing_id>/share-corrections", api.ShareCorrections.as_view()),
    path("api/sharing", api.Sharing.as_view()),
    path("api/cases", api.Cases.as_view()),
    path("api/cases/<int:case_id>", api.OneCase.as_view()),
    path("api/review/<int:case_id>/try", api.TryOut.as_view(), name="api-try"),
    path("api/review/<int:case_id>/decide", api.Decide.as_view(), name="api-decide"),
]
