"""Rates a language model against Longline's bots. It needs `transformers` and PyTorch, or with --url `openai`.

python rate_model.py HuggingFaceTB/SmolLM2-135M-Instruct --game auction
python rate_model.py my-model --url http://127.0.0.1:8000/v1
"""

import argparse
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import longline
import longline.text

Ask = Callable[[list[str]], list[str]]
AT_ONCE = 8  # prompts


def local_model(name: str, tokens: int) -> Ask:
    from transformers import pipeline

    generate = pipeline("text-generation", name)
    assert generate.tokenizer is not None
    generate.tokenizer.padding_side = "left"
    generate.tokenizer.pad_token = generate.tokenizer.pad_token or generate.tokenizer.eos_token

    def ask(prompts: list[str]) -> list[str]:
        chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
        answers = generate(chats, max_new_tokens=tokens, batch_size=AT_ONCE, return_full_text=False)
        return [str(answer[0]["generated_text"]) for answer in answers]

    return ask


def served_model(name: str, tokens: int, url: str, key: str) -> Ask:
    from openai import OpenAI

    client = OpenAI(base_url=url, api_key=key)

    def ask_one(prompt: str) -> str:
        answer = client.chat.completions.create(
            model=name, messages=[{"role": "user", "content": prompt}], max_tokens=tokens
        )
        return answer.choices[0].message.content or ""

    def ask(prompts: list[str]) -> list[str]:
        with ThreadPoolExecutor(AT_ONCE) as pool:
            return [*pool.map(ask_one, prompts)]

    return ask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="its name on Hugging Face, its folder, or its name at --url")
    parser.add_argument("--url", help="an OpenAI-compatible address; the key, if it needs one, goes in MODEL_API_KEY")
    parser.add_argument("--game", default="fleet")
    parser.add_argument("--config", type=json.loads, help="a JSON object, such as '{\"players\": 2}'")
    parser.add_argument("--opponents", nargs="+", default=["random", "heuristic"], help="it meets each in turn")
    parser.add_argument("--games", type=int, default=20, help="against each opponent")
    parser.add_argument("--tokens", type=int, default=512, help="the longest reply")
    args = parser.parse_args()

    key = os.environ.get("MODEL_API_KEY", "none")
    ask = served_model(args.model, args.tokens, args.url, key) if args.url else local_model(args.model, args.tokens)
    for opponent in args.opponents:
        player = longline.text.player(ask)
        result = longline.evaluate(player, args.game, opponents=opponent, games=args.games, config=args.config)
        print(f"Against {opponent}: {result}.\n  {player}.")


if __name__ == "__main__":
    main()
