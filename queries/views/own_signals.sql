-- One period's share of `signals`.
CREATE VIEW own_signals AS FROM signals WHERE is_shown(seen_at)
