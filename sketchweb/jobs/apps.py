from django.apps import AppConfig
from django.conf import settings

from sketchweb.jobs import dispatch


class JobsConfig(AppConfig):
    name = "sketchweb.jobs"

    def ready(self) -> None:
        # Without Redis the workers are a server's own children, and sketchweb.asgi starts them.
        if settings.REDIS_URL:
            from sketchweb.jobs.distributed import CeleryBackend

            dispatch.use(CeleryBackend())
