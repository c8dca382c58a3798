import pytest

from tests.builds.toolchains import toolchain


@pytest.fixture
def tools(request):
    return toolchain(request.param)
