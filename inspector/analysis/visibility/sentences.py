"""An entry's route, audience and lifetime, in words."""

from collections.abc import Sequence

from inspector.analysis.doctor.listings import Leak
from inspector.analysis.phrases import when
from inspector.analysis.search.paths import routes_to
from inspector.analysis.writes.routing import labels_for
from inspector.model.address import Address, StoreAddress
from inspector.model.language import tr
from inspector.model.phrases import listed, tell_place
from inspector.model.routes import DEFAULT_PREFIX, Route
from inspector.model.store import Item, dotted
from inspector.model.users import USER_KEYS, user_of


def tell_route(route: Route | None, given: Sequence[Route], path: str | None) -> str:
    if route is None and path is None:
        return tr("No known route leads here, so the agent's file tools may not reach it.")
    if route is None:
        return tr("No known route matches, so it is taken to stay in the thread, as it does by default.")
    how = tr("given") if route in given else tr("inferred from earlier writes")
    place = tell_place(route.backend)
    if route.namespace:
        place = tr("{0}, namespace {1}").format(place, dotted(route.namespace))
    if route.prefix == DEFAULT_PREFIX:
        return tr("The default route leads to {0} ({1}).").format(place, how)
    return tr("The route {0} leads to {1} ({2}).").format(route.prefix, place, how)


def tell_audience(
    place: str,
    route: Route | None,
    address: Address | None,
    writers: Sequence[str],
    routes: Sequence[Route],
    shown: Sequence[Leak],
) -> str:
    if place == "state":
        return tr("Only this thread and its subagents. A new thread starts without it.")
    if place == "disk":
        return tr("Every thread of every user with this route, and any program that can read the folder.")
    pattern = route.namespace if route else None
    known = labels_for(pattern, address.namespace) if pattern and isinstance(address, StoreAddress) else None
    names = route.placeholders if route else []
    values = {name: (known or {}).get(name, tr("the same")) for name in names}
    others = [tr("Different users have written here: {0}.").format(listed(writers))] if len(writers) > 1 else []
    others += _outer_audience(routes, address) + _shown_to(shown)
    if "thread_id" in values:
        said = tr("Only one thread, since the namespace holds the thread's id.")
    elif not values.keys().isdisjoint(USER_KEYS):
        user = tr("user {0}").format(user_of(values)) if known else tr("the same user")
        said = (tr("Every thread of {0}.") if others else tr("Every thread of {0}, and no other user's.")).format(user)
    elif values:
        said = tr("Every thread with {0}.").format(listed([f"{name} {value}" for name, value in values.items()]))
    elif pattern and len(writers) > 1:
        said = tr("Every thread of every user, since the namespace holds no user id.")
    else:
        said = tr("Every thread that uses this namespace, whoever its user is.")
    return " ".join([said, *others])


def _shown_to(shown: Sequence[Leak]) -> list[str]:
    readers = sorted({reader_of(seen) for seen in shown})
    said = tr("To judge by recorded listings, it was also shown to {0}: older Stores search look-alike namespaces too.")
    return [said.format(listed(readers))] if readers else []


def reader_of(seen: Leak) -> str:
    return tr("user {0}").format(seen.user) if seen.user else tr("the owner of {0}").format(dotted(seen.own))


def _outer_audience(routes: Sequence[Route], address: Address | None) -> list[str]:
    """`ls`, `glob` and `grep` also search the namespaces below their own."""
    if not isinstance(address, StoreAddress):
        return []
    above = (StoreAddress(address.namespace[:depth], address.key) for depth in range(1, len(address.namespace)))
    return [
        tr("Threads whose route {0} leads to {1} can also list it and search its text.").format(
            route.prefix, dotted(outer.namespace)
        )
        for outer in above
        for route in routes_to(routes, outer)[:1]
    ]


def tell_lifetime(place: str, item: Item | None) -> str:
    if place == "state":
        return tr("As long as the thread. Earlier versions stay in its history.")
    if place == "disk" or (item and not item.expires_at):
        return tr("Until it is deleted.")
    if item is None:
        return tr("Until it is deleted or, if the Store has a time limit, expires.")
    if item.expired:
        return tr("It expired on {0}, but agents can read it until it is swept away.").format(when(item.expires_at))
    return tr("Until {0}, unless reading or writing it renews its time.").format(when(item.expires_at))
