version: 1
instances:
  - board: ["#####", "#####", "#####", "#####"]
    pieces:
      - {shape: ["##"], count: 10}
