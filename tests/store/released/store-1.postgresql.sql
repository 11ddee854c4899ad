SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.audit (
    pk bigint NOT NULL,
    id text NOT NULL,
    at double precision NOT NULL,
    key_id text NOT NULL,
    action text NOT NULL,
    gallery_id text,
    subject_id text,
    request_id text,
    detail json NOT NULL
);
CREATE SEQUENCE public.audit_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audit_pk_seq OWNED BY public.audit.pk;
CREATE TABLE public.crops (
    pk bigint NOT NULL,
    erased boolean NOT NULL,
    gallery_pk bigint NOT NULL,
    set_id text NOT NULL,
    "position" integer NOT NULL,
    jpeg bytea NOT NULL
);
CREATE SEQUENCE public.crops_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.crops_pk_seq OWNED BY public.crops.pk;
CREATE TABLE public.dictionaries (
    pk bigint NOT NULL,
    erased boolean NOT NULL,
    gallery_pk bigint NOT NULL,
    subject_pk bigint NOT NULL,
    revision bigint NOT NULL,
    kernel bytea NOT NULL,
    atoms bytea NOT NULL
);
CREATE SEQUENCE public.dictionaries_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.dictionaries_pk_seq OWNED BY public.dictionaries.pk;
CREATE TABLE public.galleries (
    pk bigint NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    features text NOT NULL,
    model_hash text,
    dimension integer,
    fallback boolean NOT NULL,
    options json NOT NULL,
    calibration json NOT NULL,
    keep_crops boolean NOT NULL,
    retention_days double precision,
    next_expiry double precision,
    subjects bigint NOT NULL,
    revision bigint NOT NULL,
    epoch integer NOT NULL,
    erasures bigint NOT NULL,
    created_at double precision NOT NULL
);
CREATE SEQUENCE public.galleries_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.galleries_pk_seq OWNED BY public.galleries.pk;
CREATE TABLE public.jobs (
    pk bigint NOT NULL,
    id text NOT NULL,
    gallery_pk bigint NOT NULL,
    kind text NOT NULL,
    target text NOT NULL,
    status text NOT NULL,
    progress double precision NOT NULL,
    error text,
    heartbeat_at double precision NOT NULL,
    created_at double precision NOT NULL
);
CREATE SEQUENCE public.jobs_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.jobs_pk_seq OWNED BY public.jobs.pk;
CREATE TABLE public.keys (
    pk bigint NOT NULL,
    id text NOT NULL,
    gallery_pk bigint,
    name text NOT NULL,
    secret_hash text NOT NULL,
    scopes json NOT NULL,
    created_at double precision NOT NULL,
    revoked_at double precision
);
CREATE SEQUENCE public.keys_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.keys_pk_seq OWNED BY public.keys.pk;
CREATE TABLE public.profiles (
    pk bigint NOT NULL,
    erased boolean NOT NULL,
    gallery_pk bigint NOT NULL,
    subject_pk bigint NOT NULL,
    name text NOT NULL,
    search text NOT NULL,
    external_id text,
    metadata text,
    consent text
);
CREATE SEQUENCE public.profiles_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.profiles_pk_seq OWNED BY public.profiles.pk;
CREATE TABLE public.projections (
    pk bigint NOT NULL,
    erased boolean NOT NULL,
    gallery_pk bigint NOT NULL,
    method text NOT NULL,
    created_at double precision NOT NULL,
    model bytea NOT NULL
);
CREATE SEQUENCE public.projections_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.projections_pk_seq OWNED BY public.projections.pk;
CREATE TABLE public.receipts (
    pk bigint NOT NULL,
    gallery_pk bigint NOT NULL,
    key_hash text NOT NULL,
    request_hash text NOT NULL,
    outcome json NOT NULL,
    created_at double precision NOT NULL
);
CREATE SEQUENCE public.receipts_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.receipts_pk_seq OWNED BY public.receipts.pk;
CREATE TABLE public.removals (
    pk bigint NOT NULL,
    gallery_pk bigint NOT NULL,
    revision bigint NOT NULL,
    subject_pk bigint NOT NULL
);
CREATE SEQUENCE public.removals_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.removals_pk_seq OWNED BY public.removals.pk;
CREATE TABLE public.sets (
    pk bigint NOT NULL,
    erased boolean NOT NULL,
    gallery_pk bigint NOT NULL,
    id text NOT NULL,
    subject_pk bigint NOT NULL,
    frames integer NOT NULL,
    views integer NOT NULL,
    created_at double precision NOT NULL,
    digest bytea,
    qualities bytea NOT NULL,
    vectors bytea NOT NULL
);
CREATE SEQUENCE public.sets_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sets_pk_seq OWNED BY public.sets.pk;
CREATE TABLE public.subjects (
    pk bigint NOT NULL,
    id text NOT NULL,
    gallery_pk bigint NOT NULL,
    name_hash bigint NOT NULL,
    external_hash bigint,
    expires_at double precision,
    created_at double precision NOT NULL
);
CREATE SEQUENCE public.subjects_pk_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.subjects_pk_seq OWNED BY public.subjects.pk;
ALTER TABLE ONLY public.audit ALTER COLUMN pk SET DEFAULT nextval('public.audit_pk_seq'::regclass);
ALTER TABLE ONLY public.crops ALTER COLUMN pk SET DEFAULT nextval('public.crops_pk_seq'::regclass);
ALTER TABLE ONLY public.dictionaries ALTER COLUMN pk SET DEFAULT nextval('public.dictionaries_pk_seq'::regclass);
ALTER TABLE ONLY public.galleries ALTER COLUMN pk SET DEFAULT nextval('public.galleries_pk_seq'::regclass);
ALTER TABLE ONLY public.jobs ALTER COLUMN pk SET DEFAULT nextval('public.jobs_pk_seq'::regclass);
ALTER TABLE ONLY public.keys ALTER COLUMN pk SET DEFAULT nextval('public.keys_pk_seq'::regclass);
ALTER TABLE ONLY public.profiles ALTER COLUMN pk SET DEFAULT nextval('public.profiles_pk_seq'::regclass);
ALTER TABLE ONLY public.projections ALTER COLUMN pk SET DEFAULT nextval('public.projections_pk_seq'::regclass);
ALTER TABLE ONLY public.receipts ALTER COLUMN pk SET DEFAULT nextval('public.receipts_pk_seq'::regclass);
ALTER TABLE ONLY public.removals ALTER COLUMN pk SET DEFAULT nextval('public.removals_pk_seq'::regclass);
ALTER TABLE ONLY public.sets ALTER COLUMN pk SET DEFAULT nextval('public.sets_pk_seq'::regclass);
ALTER TABLE ONLY public.subjects ALTER COLUMN pk SET DEFAULT nextval('public.subjects_pk_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('1');
INSERT INTO public.audit VALUES (1, '1bb03f7d34ac0150842d810559e16e47', 1798897745.0488412, 'environment', 'create_gallery', 'b727aae690ca7b82a8bc22d8d2eb6262', NULL, 'b5014cdc016443131a948d0c12b12b3d', '{}');
INSERT INTO public.audit VALUES (2, '0bf12c029abf9d806d9845f1339df391', 1798897745.1898682, 'environment', 'enrol', 'b727aae690ca7b82a8bc22d8d2eb6262', 'e8e15c3b456f7f6511952bdce80f3b0e', '65610e954cf971355f270024307cc5da', '{"set_id": "8324e90906e91ff4954bc42bb9bf6d04", "frames": 2}');
INSERT INTO public.audit VALUES (3, '1568eb0303c4edc03ba5f3b2a9696f6b', 1798897745.295809, 'environment', 'enrol', 'b727aae690ca7b82a8bc22d8d2eb6262', 'e8e15c3b456f7f6511952bdce80f3b0e', 'e74f7667926e6134786a0dbff32d7b22', '{"set_id": "c9c22d8681e5728682ef4e89831a5806", "frames": 2}');
INSERT INTO public.audit VALUES (4, '8370917cb28a435cf2f283c4b969c53f', 1798897745.3921528, 'environment', 'enrol', 'b727aae690ca7b82a8bc22d8d2eb6262', '7baa53937a67f22b6aaa669a5af54eec', '45760585d4ad0b829223abf37e35b4cd', '{"set_id": "15871dac880866d49fd410dfbcd740f1", "frames": 2}');
INSERT INTO public.audit VALUES (5, '49fc4f2fc24b7f3e0ba3c58493737856', 1798897745.470012, 'environment', 'enrol', 'b727aae690ca7b82a8bc22d8d2eb6262', '7baa53937a67f22b6aaa669a5af54eec', '88e7767770f640dae9179d16a15e0aaa', '{"set_id": "e82ee830b438446b2cb166afa9001761", "frames": 2}');
INSERT INTO public.audit VALUES (6, 'b8038739babed7a835603cdd36012f98', 1798897745.5479429, 'environment', 'enrol', 'b727aae690ca7b82a8bc22d8d2eb6262', 'dd8fbf68dc7e3baa7f8854465535b125', '09515b507e813f855634498b8333586b', '{"set_id": "a282e74f70e5d5d446ee0d254be8d851", "frames": 2}');
INSERT INTO public.audit VALUES (7, '59906a3052b444e60db2426da4fbbef4', 1798897745.609222, 'environment', 'enrol', 'b727aae690ca7b82a8bc22d8d2eb6262', 'dd8fbf68dc7e3baa7f8854465535b125', 'e60bfd6f90d70c2a55eb2ab179a5a8d9', '{"set_id": "9455dfec9b057171d1e95ae4acc80735", "frames": 2}');
INSERT INTO public.audit VALUES (8, '5231d05a6022a45aeb9dc7ecffac322c', 1798897745.6609607, 'environment', 'enrol', 'b727aae690ca7b82a8bc22d8d2eb6262', 'eae63a7286f6fc6a4e505b4e9d7ed35a', '7b07ab4efb56ce3cc07d8f9fe93e16af', '{"set_id": "f0b2182df428653549b33752b7e6df35", "frames": 2}');
INSERT INTO public.audit VALUES (9, 'a08c6188e90f3cfd91e2f7919f623430', 1798897745.7916167, 'environment', 'delete_subject', 'b727aae690ca7b82a8bc22d8d2eb6262', 'eae63a7286f6fc6a4e505b4e9d7ed35a', 'e596d021f6d882446d834c4e005d2937', '{}');
INSERT INTO public.audit VALUES (10, '4dfa9aae65f30568c95a7907bcdaffb8', 1798897745.8600373, 'environment', 'train', 'b727aae690ca7b82a8bc22d8d2eb6262', NULL, '9abcacf2ea14544f2f1dc8ebc7b8119b', '{"job": "80964929f490053b67cb7406645fd9ad", "method": "lsfl"}');
INSERT INTO public.audit VALUES (11, 'e47b2ba219e018c9d198291f162d8267', 1798897746.1581886, 'environment', 'calibrate', 'b727aae690ca7b82a8bc22d8d2eb6262', NULL, 'c6959fca0bac30bd41dc988bff634f57', '{"method": "rh-l2", "threshold": 1.8303867216928569, "tail": 0.4116232148461879, "rate": 0.05, "subjects": 3, "strangers": 60}');
INSERT INTO public.dictionaries VALUES (2, false, 1, 1, 2, '\x0000803ffaf97f3ffaf97f3f0000803f', '\xbb58de3eeeedafbef90b663e4a5ff0bd2b1e28bde291eabe5f5ae1be3835f23ee6d8d93e25f0bcbe17ef473ede9e14be796981bd8a3ef8be3518dfbe31e6e13e');
INSERT INTO public.dictionaries VALUES (4, false, 1, 2, 4, '\x0000803f9ff97f3f9ff97f3f0000803f', '\xafe2f93e8580073f3fcab6be2b649c3e3270debdcdb51e3ed44988be4b0ec93e5786003fd067023f6d8ec9beec608f3e47db0bbe4c31f73d6cb68ebec964c23e');
INSERT INTO public.dictionaries VALUES (6, false, 1, 3, 6, '\x0000803fa9f77f3fa9f77f3f0000803f', '\x5a3ed43df27886be8b750b3f8f3bc8bef3103dbee2d8073f1514b73ea05828bec60dd53d7e2d9abea6da043fa458dabe7bf457be1b7ffb3e3519b53e497d43be');
INSERT INTO public.galleries VALUES (1, 'b727aae690ca7b82a8bc22d8d2eb6262', 'released', 'vectors', NULL, 8, false, '{"method": "rh-l2", "atoms": 2}', '{"rh-l2": {"threshold": 1.8303867216928569, "tail": 0.4116232148461879, "rate": 0.05, "subjects": 3, "strangers": 60}}', true, NULL, NULL, 3, 11, 0, 1, 1798897745.039361);
INSERT INTO public.jobs VALUES (1, '80964929f490053b67cb7406645fd9ad', 1, 'train', 'lsfl', 'done', 1, NULL, 1798897745.8487165, 1798897745.8487165);
INSERT INTO public.profiles VALUES (1, false, 1, 1, 'Zoë', 'zoë
7', '7', '{"floor": 2}', 'form 12');
INSERT INTO public.profiles VALUES (2, false, 1, 2, '李雷', '李雷
', NULL, NULL, NULL);
INSERT INTO public.profiles VALUES (3, false, 1, 3, 'a/b', 'a/b
', NULL, NULL, NULL);
INSERT INTO public.projections VALUES (1, false, 1, 'lsfl', 1798897745.9103432, '\x504b03042d000000000000002100a4b19faaffffffffffffffff0b00140076657273696f6e2e6e70790100100088000000000000008800000000000000934e554d5059010076007b276465736372273a20273c6938272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a0100000000000000504b03042d00000000000000210029e2dea7ffffffffffffffff0b00140076617269616e742e6e70790100100090000000000000009000000000000000934e554d5059010076007b276465736372273a20273c5534272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a6c00000073000000660000006c000000504b03042d0000000000000021000e0a1c9dffffffffffffffff0f00140070726f6a656374696f6e732e6e707901001000c002000000000000c002000000000000934e554d5059010076007b276465736372273a20273c6634272c2027666f727472616e5f6f72646572273a20547275652c20277368617065273a2028382c203138292c207d202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a96de81bef8cbbcbe17ffed3e83d9b0beafe0a3bd881bb13e4b9de53efb98bdbef6086d3cc58b1abfd8629f3e993c2abebf85843d3e631fbf54528bbebf09593e5e12babd425fd4bed7fec3be6379f73eba4a0fbf2f8e16be097e9d3ef0baccbd2481793e6c2d08bcea94f2beec1715bfe79f0ebef01152be243a11be361d0bbfacb98abe74c8293e80cda83e77c8203e8bb8fabe5549a53d81df25bf4b97a1be20232bbee66102bfd9e0c0bedb4ab0bc66c6743effa40f3fb223dbbe5cdbfb3dd1d681be59c7bcbe9e05ee3e49dfb0bedac7a3bdda1fb13ea598e53e4298bdbe415e6e3cbb8f1abf19fd9e3e4a2d2bbecfe1823d69711fbf6f538bbeb1de583e69ebbebd0028d4bea817c2be38a3f93e6d260fbfe17a14be96319e3eab53c2bd61ed7c3e817e45bceab4f3be1b8613bf73ae12be7ea851be0cb00ebe46d40bbf36354abe161ff9befdf2abbeacbe4ebbb0c1383ef711113f4e2000bf57dbae3d85a97fbe554e653e1916be3ee53b223ee1a003bfa9a2733c350018bfc9d3a7be14dc81be0ebcbcbe192eee3ed6acb0be9c05a3bd4831b13e299ae53e7094bdbec63e6d3cf6901abff4239f3e26da2abe226d833d4b6b1fbfdd4c8bbe38e5583e3c60bdbd6037d4be6259c3be711ef83e24430fbff6c515be23de9d3e47a3c8bd98ec7b3e6b6424bca1c2f2be266614bfbbfe0fbe313e51be1d1510bee58f0bbf888cc2bdeed308bf4f99e4be294674bd1789b43ec316063f7b6282be9ce0493ef0909bbe36b20e3d4ccc673efa4f163ed3b6d4be50045e3ea9cd3bbf3e0b8dbe504b03042d000000000000002100d957258effffffffffffffff0a0014007072696f72732e6e70790100100098000000000000009800000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028332c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200ae1d26bee5256d53f0afe038d0354d53f152f9084a955d53f504b03042d000000000000002100d44ac8f4ffffffffffffffff0b00140070656e616c74792e6e70790100100088000000000000008800000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028292c207d20202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a7b14ae47e17a843f504b03042d00000000000000210036485b73ffffffffffffffff0f0014006672657175656e636965732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d00000000000000210036485b73ffffffffffffffff0a0014007068617365732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b01022d032d000000000000002100a4b19faa88000000880000000b000000000000000000000080010000000076657273696f6e2e6e7079504b01022d032d00000000000000210029e2dea790000000900000000b00000000000000000000008001c500000076617269616e742e6e7079504b01022d032d0000000000000021000e0a1c9dc0020000c00200000f000000000000000000000080019201000070726f6a656374696f6e732e6e7079504b01022d032d000000000000002100d957258e98000000980000000a00000000000000000000008001930400007072696f72732e6e7079504b01022d032d000000000000002100d44ac8f488000000880000000b000000000000000000000080016705000070656e616c74792e6e7079504b01022d032d00000000000000210036485b7380000000800000000f000000000000000000000080012c0600006672657175656e636965732e6e7079504b01022d032d00000000000000210036485b7380000000800000000a00000000000000000000008001ed0600007068617365732e6e7079504b0506000000000700070095010000a90700000000');
INSERT INTO public.receipts VALUES (1, 1, 'ab854dab9052c6dbfbfae357b3f83198bea0e87e76cabd6d0b23e886816425b6', '30c701056d1e8c73d1656ada8d3d5714635c1bb1426f85ede707684ac87f891b', '[{"subject_pk": 1, "set_id": "8324e90906e91ff4954bc42bb9bf6d04", "created": true}]', 1798897745.1109731);
INSERT INTO public.receipts VALUES (2, 1, '25c186e346c674657ec72709219c794989d258ecf95338b11e920069ffb2bd6e', 'd6eae6be8a91f78ddd7338fe716c7cf0b86d782949e71247bae600e1b59c01b9', '[{"subject_pk": 1, "set_id": "c9c22d8681e5728682ef4e89831a5806", "created": false}]', 1798897745.2247822);
INSERT INTO public.receipts VALUES (3, 1, 'e60866dadbbc0a1e65f81d44aa71f52313180bf05e457ca5883133440efc0087', 'cee3d034d6bd4e92d8120b8d06a3f188946497a1c1239f7d524bae63b54ef6cb', '[{"subject_pk": 2, "set_id": "15871dac880866d49fd410dfbcd740f1", "created": true}]', 1798897745.3316016);
INSERT INTO public.receipts VALUES (4, 1, '91d31a6620e25bfecf0153261b7897eb8350c394e6aa2f44ef38549eaf20b90d', '759d8a9221512258d6db17bacd924206f45b5519dc5c73e596cf9039f4a6109b', '[{"subject_pk": 2, "set_id": "e82ee830b438446b2cb166afa9001761", "created": false}]', 1798897745.4228368);
INSERT INTO public.receipts VALUES (5, 1, '2c210f809e497c1ace88a235e98dca8b3ed1df7324e8c56388f820e7ae047f4a', '3d0405fa63f466f47948bac1fe9cb7bc09cb226800ecde26ec5d2a6526b46dfb', '[{"subject_pk": 3, "set_id": "a282e74f70e5d5d446ee0d254be8d851", "created": true}]', 1798897745.5077891);
INSERT INTO public.receipts VALUES (6, 1, '845e9914af444b16dc18703d80048d99b8e1e96c9700731a13707cefb2242097', 'a1b31e00f2d705e02aa86ba95c25810d5a89a14c145dbb69c11d716f625ee5f2', '[{"subject_pk": 3, "set_id": "9455dfec9b057171d1e95ae4acc80735", "created": false}]', 1798897745.57886);
INSERT INTO public.receipts VALUES (7, 1, '8887a07c38a8825c6fd366d8e2f088fd78ff1262c7a3ddfffe26637bfeb672a8', 'd67bee960efe0624b2cadd94fac4969ad8478811d38b595bc22155c5906594dd', '[{"subject_pk": 4, "set_id": "f0b2182df428653549b33752b7e6df35", "created": true}]', 1798897745.6326168);
INSERT INTO public.removals VALUES (1, 1, 8, 4);
INSERT INTO public.sets VALUES (1, false, 1, '8324e90906e91ff4954bc42bb9bf6d04', 1, 2, 1, 1798897745.158629, '\x4ffeb3f0ce5f6a16a480f60c3cd6a829d24a05a873ae0d89a1f49a49710fedcd', '\x0000803f0000803f', '\xe44bde3e673fb0be8a77663e214bedbd034824bd57d7eabee75be1be87e2f13ecdbbdb3e92e1b3be74e7403e3d5426be8db6a2bd46f6f0be7040dfbe3010ec3e');
INSERT INTO public.sets VALUES (2, false, 1, 'c9c22d8681e5728682ef4e89831a5806', 1, 2, 1, 1798897745.2598464, '\xcc7c3652b517e48672ef4bb568148544e92de21109e19f5ad48f133582b07c18', '\x0000803f0000803f', '\xc31dda3e0242bebe64ac393ec1c7eabd62a688bd62ecfcbe0b08dfbe8dc6e23ead9fd73e0a06c3bee9955e3e824f21be05752ebdb312f9becfb3debe09e8d73e');
INSERT INTO public.sets VALUES (3, false, 1, '15871dac880866d49fd410dfbcd740f1', 2, 2, 1, 1798897745.3623645, '\x86cd89e7948c9bac95fd4ee4328fc4923f1bc94e87701cd47f3ec10c1cd52e5c', '\x0000803f0000803f', '\xfe02fa3e4570073fe6b0b6be5bbe9c3e6c65ddbd595d1e3e506788be91f2c83ed794fb3e6346053f5e68cabe22a2833ecac21abe93920c3e42c889be6ffbc63e');
INSERT INTO public.sets VALUES (4, false, 1, 'e82ee830b438446b2cb166afa9001761', 2, 2, 1, 1798897745.439587, '\xa7059457918451f1bde089b6f75d783db2d1f322efb22f4d5aabc4205b7a7d7a', '\x0000803f0000803f', '\x2640fd3e87b1ff3eb1e2cebe993f9e3e775f0ebe24bbdf3d553b8cbee927c03e0bc2043f5d11023f5792c2befe038c3e01c5f3bd0af6ee3d3c9095be6efdbf3e');
INSERT INTO public.sets VALUES (5, false, 1, 'a282e74f70e5d5d446ee0d254be8d851', 3, 2, 1, 1798897745.5290353, '\x2fe5070670b7ad03223d0d3bd6455b02898c401f83171f73a3f2b837844dad24', '\x0000803f0000803f', '\xa359d43ddc2787be58c50b3f9682c7bed4a63bbe70aa073f2810b73ee86729bef731d33d38c58cbee43a013fa8e9e1be895068be03fb013f6c84b53e7e482fbe');
INSERT INTO public.sets VALUES (6, false, 1, '9455dfec9b057171d1e95ae4acc80735', 3, 2, 1, 1798897745.5968559, '\xecddc8b2b347fc547f3f53bb98cbfaf32a1c508c94a29a267623cae84474d8b5', '\x0000803f0000803f', '\xf0afda3dbc719fbeb11d043fa108cebe190562bee41ffd3ef94aba3eea2747bebba7d03d0cf69fbe2a11093f991edebef7a53cbe9998f23efe3daf3e95b350be');
INSERT INTO public.subjects VALUES (1, 'e8e15c3b456f7f6511952bdce80f3b0e', 1, 3511760611, 4254473627, NULL, 1798897745.144628);
INSERT INTO public.subjects VALUES (2, '7baa53937a67f22b6aaa669a5af54eec', 1, 1567641101, NULL, NULL, 1798897745.3523233);
INSERT INTO public.subjects VALUES (3, 'dd8fbf68dc7e3baa7f8854465535b125', 1, 3778438709, NULL, NULL, 1798897745.5234883);
SELECT pg_catalog.setval('public.audit_pk_seq', 11, true);
SELECT pg_catalog.setval('public.crops_pk_seq', 1, false);
SELECT pg_catalog.setval('public.dictionaries_pk_seq', 7, true);
SELECT pg_catalog.setval('public.galleries_pk_seq', 1, true);
SELECT pg_catalog.setval('public.jobs_pk_seq', 1, true);
SELECT pg_catalog.setval('public.keys_pk_seq', 1, false);
SELECT pg_catalog.setval('public.profiles_pk_seq', 4, true);
SELECT pg_catalog.setval('public.projections_pk_seq', 1, true);
SELECT pg_catalog.setval('public.receipts_pk_seq', 7, true);
SELECT pg_catalog.setval('public.removals_pk_seq', 1, true);
SELECT pg_catalog.setval('public.sets_pk_seq', 7, true);
SELECT pg_catalog.setval('public.subjects_pk_seq', 4, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.crops
    ADD CONSTRAINT crops_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.dictionaries
    ADD CONSTRAINT dictionaries_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.galleries
    ADD CONSTRAINT galleries_id_key UNIQUE (id);
ALTER TABLE ONLY public.galleries
    ADD CONSTRAINT galleries_name_key UNIQUE (name);
ALTER TABLE ONLY public.galleries
    ADD CONSTRAINT galleries_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_id_key UNIQUE (id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_id_key UNIQUE (id);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_secret_hash_key UNIQUE (secret_hash);
ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.projections
    ADD CONSTRAINT projections_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_key_hash_key UNIQUE (key_hash);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.removals
    ADD CONSTRAINT removals_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.sets
    ADD CONSTRAINT sets_pkey PRIMARY KEY (pk);
ALTER TABLE ONLY public.subjects
    ADD CONSTRAINT subjects_id_key UNIQUE (id);
ALTER TABLE ONLY public.subjects
    ADD CONSTRAINT subjects_pkey PRIMARY KEY (pk);
CREATE INDEX dictionaries_by_revision ON public.dictionaries USING btree (gallery_pk, revision);
CREATE INDEX ix_audit_at ON public.audit USING btree (at);
CREATE INDEX ix_audit_id ON public.audit USING btree (id);
CREATE INDEX ix_audit_subject_id ON public.audit USING btree (subject_id);
CREATE INDEX ix_crops_set_id ON public.crops USING btree (set_id);
CREATE INDEX ix_dictionaries_subject_pk ON public.dictionaries USING btree (subject_pk);
CREATE INDEX ix_profiles_subject_pk ON public.profiles USING btree (subject_pk);
CREATE INDEX ix_receipts_created_at ON public.receipts USING btree (created_at);
CREATE INDEX ix_sets_id ON public.sets USING btree (id);
CREATE INDEX ix_sets_subject_pk ON public.sets USING btree (subject_pk);
CREATE INDEX removals_by_revision ON public.removals USING btree (gallery_pk, revision);
CREATE INDEX sets_by_age ON public.sets USING btree (gallery_pk, created_at);
CREATE INDEX subjects_by_expiry ON public.subjects USING btree (gallery_pk, expires_at);
CREATE INDEX subjects_by_external_id ON public.subjects USING btree (gallery_pk, external_hash);
CREATE INDEX subjects_by_name ON public.subjects USING btree (gallery_pk, name_hash);
CREATE INDEX subjects_in_order ON public.subjects USING btree (gallery_pk, pk);
ALTER TABLE ONLY public.crops
    ADD CONSTRAINT crops_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.dictionaries
    ADD CONSTRAINT dictionaries_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.projections
    ADD CONSTRAINT projections_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.removals
    ADD CONSTRAINT removals_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.sets
    ADD CONSTRAINT sets_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
ALTER TABLE ONLY public.subjects
    ADD CONSTRAINT subjects_gallery_pk_fkey FOREIGN KEY (gallery_pk) REFERENCES public.galleries(pk) ON DELETE CASCADE;
