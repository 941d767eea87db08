"""Django's settings. With nothing configured they suit one machine: SQLite, child processes and loopback."""

from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from sketchweb import environment as env

DATA_FOLDER = env.data_folder()
PUBLIC_URL = env.public_url()
DATABASE_URL = env.url("DATABASE_URL", ("postgresql", "postgres"), "postgresql://user:password@host/sketchweb")
REDIS_URL = env.url("REDIS_URL", ("redis", "rediss"), "redis://host:6379/0")
TRUSTED_PROXIES = env.words("SKETCHWEB_PROXIES") or ["127.0.0.1", "::1"]
METRICS_TOKEN = env.text("SKETCHWEB_METRICS_TOKEN")
DEVICE = env.choice("SKETCHWEB_DEVICE", "auto", "cpu", "cuda")
JOB_PROCESSES = env.count("SKETCHWEB_JOB_PROCESSES", 2)
JOB_SECONDS = env.count("SKETCHWEB_JOB_SECONDS", 20)
JOB_MEGABYTES = env.count("SKETCHWEB_JOB_MEGABYTES", 1000)
ACCOUNT_MEGABYTES = env.count("SKETCHWEB_ACCOUNT_MEGABYTES", 2000)
GUEST_MEGABYTES = env.count("SKETCHWEB_GUEST_MEGABYTES", 200)

SECRET_KEY = env.secret_key()
DEBUG = env.choice("SKETCHWEB_DEBUG", "0", "1") == "1"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *env.words("SKETCHWEB_HOSTS")]
if PUBLIC_URL:
    _host = str(urlsplit(PUBLIC_URL).hostname)
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
# Browsers ignore this header away from TLS and localhost, and complain about it on every page.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None if PUBLIC_URL.startswith("http:") else "same-origin"
# Joining the browsers' HSTS preload list binds a whole domain for months, so it is not ours to ask for.
SILENCED_SYSTEM_CHECKS = ["security.W021"]

INSTALLED_APPS = [
    "sketchweb",
    "sketchweb.accounts",
    "sketchweb.jobs",
    "sketchweb.drawings",
    "annotation.campaigns",
    "annotation.review",
    "assignments",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "sketchweb.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sketchweb.middleware.few_at_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "sketchweb.middleware.Refusals",
]
ROOT_URLCONF = "sketchweb.urls"
CSRF_FAILURE_VIEW = "sketchweb.refusals.csrf_failure"

# The wheel carries static/ and templates/ inside the package.
_ASSETS = env.PACKAGE.parent if env.IN_CHECKOUT else env.PACKAGE
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
# The files' names carry no hash, so a browser must ask each time, or an upgrade would mix old and new modules.
WHITENOISE_MAX_AGE = 0

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_FOLDER / "sketchweb.sqlite3",
        "OPTIONS": {
            # A transaction that began as a reader cannot wait for the write lock: it fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
if DATABASE_URL:
    DATABASES["default"] = dj_database_url.parse(DATABASE_URL)
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if REDIS_URL:
    # The list-based layer drops idle sockets, and all of them when Redis restarts.
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_connect_timeout": 2}], "prefix": "sketchweb"},
        }
    }

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "gallery"
# The cookie is a guest's only key to their drawings.
SESSION_COOKIE_AGE = 365 * 24 * 3600
SESSION_COOKIE_NAME = "sketchweb_session"

# Of a form's fields. Files go to disk, and sketchweb.asgi_guards limits a whole body before it is read.
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 2**20
TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "sketchweb.accounts.tokens.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["sketchweb.parsing.JSONParser", "rest_framework.parsers.MultiPartParser"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 50,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "sketchweb.refusals.api_refusal",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sketchweb",
    "DESCRIPTION": 'Make a token on the account page. Every error is `{"detail": "the cause"}`.',
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/",
    "POSTPROCESSING_HOOKS": ["sketchweb.openapi.describe_errors"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Otherwise the page asks a validator on another host for a badge.
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "sketchweb.logs.TextFormatter"}, "json": {"()": "sketchweb.logs.JsonFormatter"}},
    "filters": {"unforeseen": {"()": "sketchweb.logs.Unforeseen"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": env.choice("SKETCHWEB_LOG_FORMAT", "text", "json")}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        # Every 404 is a warning here, with its path, and a path may hold a share link's secret.
        "django.request": {"level": "ERROR", "filters": ["unforeseen"]},
        "sketchweb": {"level": env.choice("SKETCHWEB_LOG_LEVEL", "info", "debug", "warning").upper()},
    },
}
