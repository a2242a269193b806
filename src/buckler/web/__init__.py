"""The web app: the referee's table, the players' views and the designer's lab."""
