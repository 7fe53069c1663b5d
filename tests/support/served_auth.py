"""Custom auth for `agent_server.py`. A Bearer token is `USER/RULE`, where RULE says how the Store is scoped."""

from langgraph_sdk import Auth

auth = Auth()


@auth.authenticate
async def authenticate(authorization):
    scheme, _, token = (authorization or "").partition(" ")
    user, _, rule = token.partition("/")
    if scheme != "Bearer" or not rule:
        raise Auth.exceptions.HTTPException(403 if user == "banned" else 401, f"No such token: {token}")
    return {"identity": user, "permissions": [rule]}


@auth.on.threads
async def threads(ctx, value):
    if "store-only" in ctx.permissions:
        return False
    owner = {"owner": ctx.user.identity}
    value.setdefault("metadata", {}).update(owner)
    return owner


@auth.on.store
async def store(ctx, value):
    rule, home, namespace = ctx.permissions[0], ("users", ctx.user.identity), tuple(value["namespace"] or ())
    if rule == "prefixed":
        value["namespace"] = (*home, *namespace)
    elif rule == "indexed":
        assert namespace[0] == home[0]
        assert namespace[:2] == home
    elif rule != "all" and namespace[:2] != home:
        return False
    return None
