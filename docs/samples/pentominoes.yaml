# The twelve pentominoes on a board of 6 by 10. Shapes need quotes, since # starts a comment.
board: ["##########", "##########", "##########", "##########", "##########", "##########"]
pieces:
  - {name: F, shape: [".##", "##.", ".#."]}
  - {name: I, shape: ["#####"]}
  - {name: L, shape: ["####", "#..."]}
  - {name: N, shape: ["##..", ".###"]}
  - {name: P, shape: ["###", "##."]}
  - {name: T, shape: ["###", ".#.", ".#."]}
  - {name: U, shape: ["#.#", "###"]}
  - {name: V, shape: ["#..", "#..", "###"]}
  - {name: W, shape: ["#..", "##.", ".##"]}
  - {name: X, shape: [".#.", "###", ".#."]}
  - {name: Y, shape: ["####", ".#.."]}
  - {name: Z, shape: ["##.", ".#.", ".##"]}
