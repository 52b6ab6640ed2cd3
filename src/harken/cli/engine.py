"""The options that say where the models run."""

from contextlib import AbstractContextManager
from typing import Annotated, Literal

import typer

EngineOption = Annotated[Literal["local", "ray"], typer.Option(help="Run the models here, or on Ray.")]
RayAddressOption = Annotated[
    str | None, typer.Option(metavar="HOST:PORT", help="The Ray cluster to join; without it, Ray starts here.")
]
ShardsOption = Annotated[
    str | None,
    typer.Option(metavar="PLACE", help="Where Ray's workers read and write: s3://BUCKET/FOLDER, or a shared folder."),
]


def running_on(
    engine: Literal["local", "ray"], ray_address: str | None, shards: str | None
) -> AbstractContextManager[None]:
    from harken.engines.engine import using_engine  # here, so that help stays instant

    return using_engine(engine, ray_address, shards)
