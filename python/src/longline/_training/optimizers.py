"""The optimizers. Each is Adam, but may move some of the weights in its own way first."""

import torch
from torch import Tensor, nn


class Adam(torch.optim.Adam):
    """Adam, with a weight decay for the hidden layers alone."""

    def __init__(self, module: nn.Module, decay: float) -> None:
        learning = [one for one in module.parameters() if one.requires_grad]
        super().__init__(learning, eps=1e-6, fused=True)
        self.module, self.decay = module, decay
        self.hidden = [one for one in learning if one.ndim > 1][:-1]

    @torch.no_grad()
    def improve(self, rate: float) -> None:
        """Takes a step along the gradients, and clears them."""
        self.param_groups[0]["lr"] = rate
        for weight in self.hidden:
            weight.mul_(1 - rate * self.decay)
        self._move_some(rate)
        self.step()
        self.zero_grad()

    def _move_some(self, rate: float) -> None:
        """Whatever this moves, it takes the gradient of, so that Adam leaves it alone."""

    def _state_of(self, weight: Tensor, **shapes: tuple[int, ...]) -> dict[str, Tensor]:
        state: dict[str, Tensor] = self.state[weight]
        if not state:  # Adam expects a step in each state that it loads
            state |= {name: weight.new_zeros(shape) for name, shape in shapes.items()} | {"step": torch.tensor(0.0)}
        return state


class Muon(Adam):
    """Muon (Jordan and others, 2024) for the hidden layers. PyTorch's own needs version 2.9."""

    def _move_some(self, rate: float) -> None:
        for weight in self.hidden:
            if weight.grad is None:
                continue
            momentum = self._state_of(weight, momentum=weight.shape)["momentum"]
            change = weight.grad.lerp(momentum.lerp_(weight.grad, 0.05), 0.95).flatten(1)
            wide = (change.T if (tall := len(change) > change.shape[1]) else change) / (change.norm() + 1e-7)
            for _ in range(5):  # each round brings all its singular values nearer to 1
                square = wide @ wide.T
                wide = wide.addmm(square.addmm(square, square, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
            change = (wide.T if tall else wide).reshape(weight.shape)
            weight.sub_(change, alpha=0.2 * wide.shape[1] ** 0.5 * rate)  # as large as Adam's step
            weight.grad = None


class Soap(Adam):
    """SOAP (Vyas and others, 2024) for the dense layers: Adam along the main axes of their gradients.

    The bias is one more column of the weights. So it does not matter that the inputs are off centre and correlated.
    """

    _FAST, _SLOW = 0.95, 0.99  # what a step keeps of the momentum, and of the squares
    _STEPS_PER_AXES = 20
    _WIDEST = 1024  # the axes of a wider layer would cost more than they gain

    def _move_some(self, rate: float) -> None:
        for layer in self.module.modules():
            if isinstance(layer, nn.Linear) and layer.bias is not None and max(layer.weight.shape) <= self._WIDEST:
                weight, bias = layer.weight, layer.bias
                if weight.grad is not None and bias.grad is not None:
                    change = self._change(weight, torch.cat([weight.grad, bias.grad[:, None]], 1))
                    weight.sub_(change[:, :-1], alpha=rate)
                    bias.sub_(change[:, -1], alpha=rate)
                    weight.grad = bias.grad = None

    def _change(self, weight: Tensor, gradient: Tensor) -> Tensor:
        (m, n), fast, slow = gradient.shape, self._FAST, self._SLOW
        state = self._state_of(weight, momentum=(m, n), squares=(m, n), rows=(m, m), columns=(n, n))
        step = int(state["step"].add_(1))
        state["rows"].addmm_(gradient, gradient.T, beta=slow, alpha=1 - slow)
        state["columns"].addmm_(gradient.T, gradient, beta=slow, alpha=1 - slow)
        if step <= 2 or step % self._STEPS_PER_AXES == 0:
            state["left"], state["right"] = _axes(state["rows"]), _axes(state["columns"])
        left, right = state["left"], state["right"]
        momentum = left.T @ state["momentum"].lerp_(gradient, 1 - fast) @ right / (1 - fast**step)
        squares = state["squares"].lerp_((left.T @ gradient @ right).square(), 1 - slow) / (1 - slow**step)
        return left @ (momentum / (squares.sqrt() + 1e-8)).clamp_(-1, 1) @ right.T


def _axes(covariance: Tensor) -> Tensor:
    """Returns the eigenvectors. They are found on the processor, since Apple's GPUs cannot."""
    scaled = (covariance / covariance.trace()).nan_to_num(0).cpu().double() + 1e-9 * torch.eye(len(covariance))
    axes: Tensor = torch.linalg.eigh(scaled).eigenvectors
    return axes.to(covariance.dtype).to(covariance.device)


OPTIMIZERS = {"adam": Adam, "muon": Muon, "soap": Soap}
