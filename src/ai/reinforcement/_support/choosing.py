"""What the policies, the environments and the learners say about an action that is not valid."""

from collections.abc import Collection
from typing import Any

from ai.reinforcement._support.ordering import in_fixed_order

UNMAPPED = -1
NO_ACTION_TO_PLAY = "a policy cannot play in a terminal state: there is no action to pick"


def not_offered(state: Any, action: Any, actions: Collection[Any]) -> ValueError:
    offered = list(in_fixed_order(actions)) or "none (it is a terminal state)"
    return ValueError(f"state {state!r} does not offer action {action!r}; it offers {offered}")
