-- The revisions that changed a setting, in any period.
FROM digested_settings_revisions
