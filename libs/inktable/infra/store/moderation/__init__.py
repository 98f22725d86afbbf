"""What moderation stores: reports, takedowns and the audit trail."""
