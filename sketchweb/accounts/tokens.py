from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from sketchweb.accounts.models import Token, User


def token_holder(key: str) -> User | None:
    return User.objects.filter(token__digest=Token.hash(key), is_active=True).first()


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        user = token_holder(key)
        if user is None:
            raise AuthenticationFailed("This token is not valid. Make a new one on the account page.")
        return user, key
