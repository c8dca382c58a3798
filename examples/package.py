"""A token, a UUID and a die roll from the package in bindings/python."""

import libfastrand

print(libfastrand.token_urlsafe(32), libfastrand.uuid4(), libfastrand.Random().randint(1, 6))
