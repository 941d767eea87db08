from django.apps import AppConfig
from django.core import checks

from sketchweb.checks import check_deployment, check_environment


class SketchwebConfig(AppConfig):
    name = "sketchweb"

    def ready(self) -> None:
        checks.register(check_environment)
        checks.register(check_deployment, deploy=True)
