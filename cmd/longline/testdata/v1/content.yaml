version: 1
boats:
  tuna: {cash: 4}
licenses:
  pub: {min_bid: 8}
