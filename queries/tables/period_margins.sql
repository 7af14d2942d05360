-- A rule may look this far ahead of a fact, and this far back, at facts that are not its runner's.
CREATE MACRO look_ahead() AS INTERVAL 7 MINUTE;

CREATE MACRO look_back() AS INTERVAL 6 MINUTE;

-- A period reads every stored row from this moment on. Older rows reach it only if they are carried.
CREATE MACRO context_since(period_since) AS period_since - look_ahead() - look_back()
