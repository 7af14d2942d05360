-- Whether a gap with this reason stands for a damaged file of the store.
CREATE MACRO is_loss(reason) AS starts_with(reason, 'damaged file')
