"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("key_id", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("gallery_id", sa.Text(), nullable=True),
        sa.Column("subject_id", sa.Text(), nullable=True),
        sa.Column("request_id", sa.Text(), nullable=True),
        sa.Column("detail", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("pk"),
        sqlite_autoincrement=True,
    )
    op.create_index(("ix_audit_at"), "audit", ["at"])
    op.create_index(("ix_audit_id"), "audit", ["id"])
    op.create_index(("ix_audit_subject_id"), "audit", ["subject_id"])
    op.create_table(
        "galleries",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("features", sa.Text(), nullable=False),
        sa.Column("model_hash", sa.Text(), nullable=True),
        sa.Column("dimension", sa.Integer(), nullable=True),
        sa.Column("fallback", sa.Boolean(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("calibration", sa.JSON(), nullable=False),
        sa.Column("keep_crops", sa.Boolean(), nullable=False),
        sa.Column("retention_days", sa.Double(), nullable=True),
        sa.Column("next_expiry", sa.Double(), nullable=True),
        sa.Column("subjects", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("epoch", sa.Integer(), nullable=False),
        sa.Column("erasures", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("pk"),
        sa.UniqueConstraint("id"),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "crops",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("set_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("jpeg", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sqlite_autoincrement=True,
    )
    op.create_index(("ix_crops_set_id"), "crops", ["set_id"])
    op.create_table(
        "dictionaries",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("subject_pk", KEY, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("kernel", sa.LargeBinary(), nullable=False),
        sa.Column("atoms", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("dictionaries_by_revision", "dictionaries", ["gallery_pk", "revision"])
    op.create_index(("ix_dictionaries_subject_pk"), "dictionaries", ["subject_pk"])
    op.create_table(
        "jobs",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("heartbeat_at", sa.Double(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sa.UniqueConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "keys",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("secret_hash", sa.Text(), nullable=False),
        sa.Column("scopes", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("revoked_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sa.UniqueConstraint("id"),
        sa.UniqueConstraint("secret_hash"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "profiles",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("subject_pk", KEY, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("search", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=True),
        sa.Column("metadata", sa.Text(), nullable=True),
        sa.Column("consent", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sqlite_autoincrement=True,
    )
    op.create_index(("ix_profiles_subject_pk"), "profiles", ["subject_pk"])
    op.create_table(
        "projections",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("model", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "receipts",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("key_hash", sa.Text(), nullable=False),
        sa.Column("request_hash", sa.Text(), nullable=False),
        sa.Column("outcome", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sa.UniqueConstraint("key_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index(("ix_receipts_created_at"), "receipts", ["created_at"])
    op.create_table(
        "removals",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("subject_pk", KEY, nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("removals_by_revision", "removals", ["gallery_pk", "revision"])
    op.create_table(
        "sets",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("subject_pk", KEY, nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("views", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=True),
        sa.Column("qualities", sa.LargeBinary(), nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sqlite_autoincrement=True,
    )
    op.create_index(("ix_sets_id"), "sets", ["id"])
    op.create_index(("ix_sets_subject_pk"), "sets", ["subject_pk"])
    op.create_index("sets_by_age", "sets", ["gallery_pk", "created_at"])
    op.create_table(
        "subjects",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("gallery_pk", KEY, nullable=False),
        sa.Column("name_hash", sa.BigInteger(), nullable=False),
        sa.Column("external_hash", sa.BigInteger(), nullable=True),
        sa.Column("expires_at", sa.Double(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["gallery_pk"], ["galleries.pk"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk"),
        sa.UniqueConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("subjects_by_expiry", "subjects", ["gallery_pk", "expires_at"])
    op.create_index("subjects_by_external_id", "subjects", ["gallery_pk", "external_hash"])
    op.create_index("subjects_by_name", "subjects", ["gallery_pk", "name_hash"])
    op.create_index("subjects_in_order", "subjects", ["gallery_pk", "pk"])
