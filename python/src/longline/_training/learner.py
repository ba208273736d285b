"""PPO's update."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from longline._training.agent import Agent
from longline._training.experience import Experience
from longline._training.modules import ILLEGAL
from longline._training.optimizers import OPTIMIZERS
from longline._training.process import flushing_denormals
from longline._training.run import Figures
from longline._training.settings import Settings, refusal

_FIGURES = "policy_loss", "value_loss", "entropy", "kl", "clip_fraction"
_DROPPING = nn.Dropout, nn.Dropout1d, nn.Dropout2d, nn.Dropout3d, nn.MultiheadAttention
_IMITATION_RATES = {"adam": 2, "muon": 10, "soap": 3}  # as multiples of the learning rate


class Learner:
    def __init__(self, agent: Agent, settings: Settings, device: torch.device, state: dict[str, Any] | None) -> None:
        """The state is that of the optimizer, if a run is resumed."""
        self._module, self._settings, self.device = agent.module, settings, device
        self.optimizer = OPTIMIZERS[settings.optimizer](self._module, settings.weight_decay)
        self.ruined = False
        if state:
            self.optimizer.load_state_dict(state)
        # Where bfloat16 is emulated it is slower. Older versions of PyTorch cannot tell, and so go without.
        features: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
        self._dense = agent.kind is not None
        self._bfloat16 = self._dense and device.type == "cpu" and bool(features.get("avx512_bf16"))

    @flushing_denormals()
    def update(self, experience: Experience, done: float) -> Figures:
        """Improves the agent, and returns the means of the losses. `done` is the share of the run that is over."""
        settings, moves = self._settings, {k: torch.from_numpy(v).to(self.device) for k, v in experience.moves.items()}
        if (count := len(moves["action"])) < 2:
            return {}
        left, rate = self._schedule(experience.imitating, done)
        # Scores may run into the thousands, and the value's error must not drown the policy's gradient then.
        critic = settings.critic / max(float(moves["target"].var()), 1)
        bonus, figures = settings.entropy * (0.1 + 0.9 * left), []
        for part in self._module.train().modules():
            if isinstance(part, _DROPPING):  # PPO compares with the chances of the rollout, which had no dropout
                part.eval()
        for _ in range(settings.epochs):
            for rows in torch.randperm(count).to(self.device).tensor_split(max(round(count / settings.minibatch), 1)):
                batch = {name: column.index_select(0, rows) for name, column in moves.items()}
                figures.append(self._backward(batch, experience.imitating, critic, bonus))
                nn.utils.clip_grad_norm_(self._module.parameters(), 1)
                self.optimizer.improve(rate)
        self._module.eval()
        means = torch.stack(figures).mean(0).tolist()
        if not all(map(math.isfinite, means)):
            self.ruined = True
            raise refusal("the loss is no longer a finite number: try a lower --lr")
        return dict(zip(_FIGURES, means, strict=True)) | {"lr": rate}

    def _schedule(self, imitating: bool, done: float) -> tuple[float, float]:
        """Returns the share that is left of imitation, or of the time after it, and the learning rate."""
        settings = self._settings
        if imitating:
            left = max(1 - done / settings.imitate, 0)
            return left, left * settings.lr * _IMITATION_RATES[settings.optimizer]
        left = min((1 - done) / max(1 - settings.imitate, 1e-9), 1)
        return left, left * settings.lr

    def _backward(self, batch: dict[str, Tensor], imitating: bool, critic: float, bonus: float) -> Tensor:
        """Finds the gradients for one minibatch, and returns its figures."""
        with torch.autocast("cpu", enabled=self._bfloat16):
            logits, value = self._module(batch["obs"], batch["mask"])
        log_probs = (logits if self._dense else logits.float().masked_fill(~batch["mask"], ILLEGAL)).log_softmax(1)
        entropy = -(log_probs.softmax(1) * log_probs).sum(1)
        taken = log_probs.gather(1, batch["action"][:, None])[:, 0]
        log_ratio = torch.zeros_like(taken) if imitating else taken - batch["log_prob"]
        ratio, clip = log_ratio.exp(), self._settings.clip
        gain = torch.min(ratio * batch["advantage"], ratio.clamp(1 - clip, 1 + clip) * batch["advantage"])
        error = (value.flatten().float() - batch["target"]).square()
        kl, clipped = ratio - 1 - log_ratio, (ratio - 1).abs() > clip
        each = torch.stack([-(taken if imitating else gain), error, entropy, kl, clipped])
        means = each @ (batch["weight"] / batch["weight"].sum())
        (means[0] + critic * means[1] - (0 if imitating else bonus) * means[2]).backward()
        return means.detach()
