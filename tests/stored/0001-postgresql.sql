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
CREATE TABLE public.activities (
    assignment_id integer NOT NULL,
    bst double precision,
    separate_groups boolean NOT NULL,
    unrestricted json NOT NULL,
    rest_id text,
    followed boolean,
    polled_at timestamp with time zone
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.api_keys (
    id integer NOT NULL,
    connection_id integer NOT NULL,
    prefix text NOT NULL,
    digest text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone
);
CREATE SEQUENCE public.api_keys_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.api_keys_id_seq OWNED BY public.api_keys.id;
CREATE TABLE public.assets (
    id integer NOT NULL,
    registration_id integer NOT NULL,
    asset_id text NOT NULL,
    report_url text NOT NULL,
    document_id uuid NOT NULL,
    posted_version text,
    posted_bst double precision
);
CREATE SEQUENCE public.assets_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.assets_id_seq OWNED BY public.assets.id;
CREATE TABLE public.assignments (
    id integer NOT NULL,
    course_id integer NOT NULL,
    question text,
    enabled boolean NOT NULL,
    blind boolean NOT NULL,
    external_id text NOT NULL,
    title text,
    bst double precision,
    CONSTRAINT ck_assignments_bst_in_range CHECK (((bst >= (0)::double precision) AND (bst < (1)::double precision)))
);
CREATE SEQUENCE public.assignments_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.assignments_id_seq OWNED BY public.assignments.id;
CREATE TABLE public.audit_events (
    id integer NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text NOT NULL,
    action character varying(32) NOT NULL,
    document_id uuid,
    summary text NOT NULL,
    detail json NOT NULL,
    connection_id integer,
    course_id integer,
    assignment_id integer
);
CREATE SEQUENCE public.audit_events_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audit_events_id_seq OWNED BY public.audit_events.id;
CREATE TABLE public.connections (
    id integer NOT NULL,
    name text NOT NULL,
    kind character varying(32) NOT NULL,
    bst double precision,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT ck_connections_bst_in_range CHECK (((bst >= (0)::double precision) AND (bst < (1)::double precision))),
    CONSTRAINT ck_connections_known_kind CHECK (((kind)::text = ANY ((ARRAY['api'::character varying, 'moodle'::character varying, 'canvas'::character varying])::text[])))
);
CREATE SEQUENCE public.connections_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.connections_id_seq OWNED BY public.connections.id;
CREATE TABLE public.contexts (
    connection_id integer NOT NULL,
    context_id text NOT NULL,
    course text NOT NULL
);
CREATE TABLE public.courses (
    id integer NOT NULL,
    connection_id integer NOT NULL,
    external_id text NOT NULL,
    title text,
    bst double precision,
    CONSTRAINT ck_courses_bst_in_range CHECK (((bst >= (0)::double precision) AND (bst < (1)::double precision)))
);
CREATE SEQUENCE public.courses_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.courses_id_seq OWNED BY public.courses.id;
CREATE TABLE public.documents (
    id uuid NOT NULL,
    submission_id uuid NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    file_id integer,
    status character varying(32) NOT NULL,
    reason text,
    message text,
    extractor text,
    model text,
    CONSTRAINT ck_documents_known_status CHECK (((status)::text = ANY ((ARRAY['queued'::character varying, 'scored'::character varying, 'not_scored'::character varying, 'failed'::character varying])::text[]))),
    CONSTRAINT ck_documents_no_score_has_reason CHECK ((((status)::text = ANY ((ARRAY['not_scored'::character varying, 'failed'::character varying])::text[])) = ((reason IS NOT NULL) AND (message IS NOT NULL)))),
    CONSTRAINT ck_documents_score_has_version CHECK ((((status)::text <> 'scored'::text) OR ((extractor IS NOT NULL) AND (model IS NOT NULL))))
);
CREATE TABLE public.errands (
    id integer NOT NULL,
    connection_id integer NOT NULL,
    kind text NOT NULL,
    key text NOT NULL,
    lane character varying(32) NOT NULL,
    details json NOT NULL,
    asked_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone,
    lease uuid,
    tries integer NOT NULL,
    error text
);
CREATE SEQUENCE public.errands_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.errands_id_seq OWNED BY public.errands.id;
CREATE TABLE public.files (
    id integer NOT NULL,
    connection_id integer NOT NULL,
    sha256 text NOT NULL,
    data bytea NOT NULL
);
CREATE SEQUENCE public.files_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.files_id_seq OWNED BY public.files.id;
CREATE TABLE public.models (
    version text NOT NULL,
    error_rates json
);
CREATE TABLE public.nonces (
    digest text NOT NULL,
    ends_at timestamp with time zone NOT NULL
);
CREATE TABLE public.people (
    id uuid NOT NULL,
    connection_id integer,
    external_id text NOT NULL,
    name text,
    role character varying(32) NOT NULL,
    CONSTRAINT ck_people_has_connection CHECK ((((role)::text = 'operator'::text) = (connection_id IS NULL))),
    CONSTRAINT ck_people_known_role CHECK (((role)::text = ANY ((ARRAY['operator'::character varying, 'admin'::character varying, 'instructor'::character varying])::text[])))
);
CREATE TABLE public.registrations (
    id integer NOT NULL,
    connection_id integer NOT NULL,
    client_id text NOT NULL,
    issuer text NOT NULL,
    authorization_url text NOT NULL,
    token_url text NOT NULL,
    keys_url text NOT NULL,
    deployments json NOT NULL
);
CREATE SEQUENCE public.registrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.registrations_id_seq OWNED BY public.registrations.id;
CREATE TABLE public.rescore_items (
    job_id uuid NOT NULL,
    document_id uuid NOT NULL,
    state character varying(32) NOT NULL,
    score_id integer,
    ended_at timestamp with time zone,
    error text,
    before character varying(32),
    after character varying(32),
    CONSTRAINT ck_rescore_items_known_state CHECK (((state)::text = ANY ((ARRAY['waiting'::character varying, 'sent'::character varying, 'done'::character varying, 'failed'::character varying])::text[])))
);
CREATE TABLE public.rescore_jobs (
    id uuid NOT NULL,
    model text NOT NULL,
    status character varying(32) NOT NULL,
    up_to_date integer NOT NULL,
    actor text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    connection_id integer,
    course_id integer,
    assignment_id integer,
    CONSTRAINT ck_rescore_jobs_known_status CHECK (((status)::text = ANY ((ARRAY['queued'::character varying, 'running'::character varying, 'done'::character varying, 'cancelled'::character varying])::text[])))
);
CREATE TABLE public.retention (
    connection_id integer NOT NULL,
    days integer NOT NULL,
    CONSTRAINT ck_retention_at_least_a_day CHECK ((days >= 1))
);
CREATE TABLE public.reviews (
    id integer NOT NULL,
    document_id uuid NOT NULL,
    state character varying(32) NOT NULL,
    note text NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone NOT NULL,
    CONSTRAINT ck_reviews_known_state CHECK (((state)::text = ANY ((ARRAY['open'::character varying, 'discussed'::character varying, 'cleared'::character varying, 'referred'::character varying])::text[])))
);
CREATE SEQUENCE public.reviews_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.reviews_id_seq OWNED BY public.reviews.id;
CREATE TABLE public.scores (
    id integer NOT NULL,
    document_id uuid NOT NULL,
    extractor text NOT NULL,
    model text NOT NULL,
    words integer NOT NULL,
    involvement double precision NOT NULL,
    low double precision NOT NULL,
    high double precision NOT NULL,
    created_at timestamp with time zone NOT NULL,
    seconds double precision NOT NULL,
    spans json NOT NULL,
    CONSTRAINT ck_scores_interval_in_range CHECK (((low >= (0)::double precision) AND (low <= high) AND (high <= (1)::double precision))),
    CONSTRAINT ck_scores_involvement_in_range CHECK (((involvement >= (0)::double precision) AND (involvement <= (1)::double precision)))
);
CREATE SEQUENCE public.scores_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.scores_id_seq OWNED BY public.scores.id;
CREATE TABLE public.sign_in_links (
    digest text NOT NULL,
    person_id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sites (
    connection_id integer NOT NULL,
    url text NOT NULL,
    origins json NOT NULL,
    sealed_secret text NOT NULL,
    sealed_token text,
    account_uuid text,
    events_keys_url text,
    invitation_digest text,
    invitation_ends_at timestamp with time zone,
    heard_at timestamp with time zone
);
CREATE TABLE public.submission_groups (
    submission_id uuid NOT NULL,
    group_id text NOT NULL
);
CREATE TABLE public.submissions (
    id uuid NOT NULL,
    assignment_id integer NOT NULL,
    author text NOT NULL,
    student_id text,
    student_name text,
    team_id text,
    attempt integer NOT NULL,
    version integer NOT NULL,
    latest boolean NOT NULL,
    fingerprint text NOT NULL,
    submitted_at timestamp with time zone NOT NULL,
    received_at timestamp with time zone NOT NULL,
    CONSTRAINT ck_submissions_has_author CHECK (((student_id IS NOT NULL) OR (team_id IS NOT NULL))),
    CONSTRAINT ck_submissions_numbered CHECK (((attempt >= 0) AND (version >= 1)))
);
CREATE TABLE public.teaching_groups (
    teaching_id integer NOT NULL,
    group_id text NOT NULL
);
CREATE TABLE public.teachings (
    id integer NOT NULL,
    person_id uuid NOT NULL,
    course_id integer NOT NULL,
    all_groups boolean NOT NULL
);
CREATE SEQUENCE public.teachings_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.teachings_id_seq OWNED BY public.teachings.id;
CREATE TABLE public.texts (
    document_id uuid NOT NULL,
    extractor text NOT NULL,
    digest text NOT NULL,
    seconds double precision NOT NULL,
    notices json NOT NULL,
    excluded json NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.tool_keys (
    id text NOT NULL,
    sealed_jwk text NOT NULL
);
CREATE TABLE public.visits (
    digest text NOT NULL,
    person_id uuid NOT NULL,
    course_id integer NOT NULL,
    reach json,
    cookie_digest text,
    session text NOT NULL,
    ends_at timestamp with time zone NOT NULL
);
CREATE TABLE public.work (
    document_id uuid NOT NULL,
    stage character varying(32) NOT NULL,
    lane character varying(32) NOT NULL,
    extractor text,
    created_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone,
    sent_at timestamp with time zone,
    lease uuid,
    running text,
    tries integer NOT NULL,
    error text,
    CONSTRAINT ck_work_failure_has_error CHECK (((due_at IS NOT NULL) OR (error IS NOT NULL))),
    CONSTRAINT ck_work_known_lane CHECK (((lane)::text = ANY ((ARRAY['live'::character varying, 'bulk'::character varying])::text[]))),
    CONSTRAINT ck_work_known_stage CHECK (((stage)::text = ANY ((ARRAY['extract'::character varying, 'score'::character varying])::text[]))),
    CONSTRAINT ck_work_score_has_text CHECK ((((stage)::text <> 'score'::text) OR (extractor IS NOT NULL)))
);
ALTER TABLE ONLY public.api_keys ALTER COLUMN id SET DEFAULT nextval('public.api_keys_id_seq'::regclass);
ALTER TABLE ONLY public.assets ALTER COLUMN id SET DEFAULT nextval('public.assets_id_seq'::regclass);
ALTER TABLE ONLY public.assignments ALTER COLUMN id SET DEFAULT nextval('public.assignments_id_seq'::regclass);
ALTER TABLE ONLY public.audit_events ALTER COLUMN id SET DEFAULT nextval('public.audit_events_id_seq'::regclass);
ALTER TABLE ONLY public.connections ALTER COLUMN id SET DEFAULT nextval('public.connections_id_seq'::regclass);
ALTER TABLE ONLY public.courses ALTER COLUMN id SET DEFAULT nextval('public.courses_id_seq'::regclass);
ALTER TABLE ONLY public.errands ALTER COLUMN id SET DEFAULT nextval('public.errands_id_seq'::regclass);
ALTER TABLE ONLY public.files ALTER COLUMN id SET DEFAULT nextval('public.files_id_seq'::regclass);
ALTER TABLE ONLY public.registrations ALTER COLUMN id SET DEFAULT nextval('public.registrations_id_seq'::regclass);
ALTER TABLE ONLY public.reviews ALTER COLUMN id SET DEFAULT nextval('public.reviews_id_seq'::regclass);
ALTER TABLE ONLY public.scores ALTER COLUMN id SET DEFAULT nextval('public.scores_id_seq'::regclass);
ALTER TABLE ONLY public.teachings ALTER COLUMN id SET DEFAULT nextval('public.teachings_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.api_keys VALUES (1, 1, 'hinv_7dfe532', 'bc52bfc94c6f572cda480055f3c1e7712a1e1b5bdf48024f9e13b8124d44641e', '2027-01-04 05:22:55.93737+00', NULL);
INSERT INTO public.assignments VALUES (1, 1, NULL, true, false, 'a', NULL, 0.35);
INSERT INTO public.audit_events VALUES (1, '2027-01-04 05:22:55.934685+00', 'Command line', 'key', NULL, 'Created key hinv_7dfe532', '{}', 1, NULL, NULL);
INSERT INTO public.audit_events VALUES (2, '2027-01-04 05:22:56.510157+00', 'API key hinv_7dfe532', 'threshold', NULL, 'Changed the threshold from inherited to 0.35', '{"before": null, "after": 0.35}', 1, 1, 1);
INSERT INTO public.audit_events VALUES (3, '2027-01-04 05:22:56.526471+00', 'API key hinv_7dfe532', 'review', '8d377fe3-a14a-4ca2-964a-32d4f0f3bd81', 'Marked the document as cleared', '{}', 1, 1, 1);
INSERT INTO public.audit_events VALUES (4, '2027-01-04 05:22:56.555981+00', 'API key hinv_7dfe532', 'view', '8d377fe3-a14a-4ca2-964a-32d4f0f3bd81', 'Viewed the report', '{}', 1, 1, 1);
INSERT INTO public.connections VALUES (1, 'school', 'api', NULL, '2027-01-04 05:22:55.930637+00');
INSERT INTO public.courses VALUES (1, 1, 'c', NULL, NULL);
INSERT INTO public.documents VALUES ('965a2468-c006-472b-90fd-95489a9e7257', '9fb88914-d69b-41c0-8334-48e4a343d47a', 1, 'empty.txt', 2, 'not_scored', 'no_text', 'The document has no visible text. Check it and submit it again.', '1', NULL);
INSERT INTO public.documents VALUES ('8d377fe3-a14a-4ca2-964a-32d4f0f3bd81', '9fb88914-d69b-41c0-8334-48e4a343d47a', 0, 'essay.txt', 1, 'scored', NULL, NULL, '1', '2027.01.04-08098f5d');
INSERT INTO public.documents VALUES ('857b8411-1579-4fe4-8307-81ba1448fc66', '65aea2ee-5f43-4eda-bd97-dcb70907f2d4', 0, 'text', 3, 'queued', NULL, NULL, NULL, NULL);
INSERT INTO public.files VALUES (1, 1, '3ff30d86cbe2fe61e3897abf102eab7dbf51cdcba476db390a413286ec52ea12', '\x41626f757420746869732074696d652049206d6574207769746820616e206f646420766f6c756d65206f662074686520537065637461746f722e20497420776173207468652074686972642e204920686164206e65766572206265666f7265207365656e20616e79206f66207468656d2e204920626f756768742069742c2072656164206974206f76657220616e64206f7665722c20616e6420776173206d7563682064656c69676874656420776974682069742e20492074686f75676874207468652077726974696e6720657863656c6c656e742c20616e64207769736865642c20696620706f737369626c652c20746f20696d69746174652069742e205769746820746869732076696577204920746f6f6b20736f6d65206f6620746865207061706572732c20616e642c');
INSERT INTO public.files VALUES (2, 1, 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '\x');
INSERT INTO public.files VALUES (3, 1, 'f91ffa8f27e7f3b6e69119445d35a9374d342bb19c415966de3825bac02add37', '\x5468652073756d6d65722049207475726e6564206e696e652c206d79206772616e646d6f746865722064656369646564206974207761732074696d6520666f72206d6520746f206c6561726e20746f2062616b652062726561642e20536865206e6576657220757365642061207265636970652e20496e73746561642c207368652070726573736564206d792068616e647320696e746f2074686520646f75676820616e6420746f6c64206d6520746f2070617920617474656e74696f6e20746f20686f772069742066656c742c20696e73697374696e67207468617420697420776f756c64206c6574206d65206b6e6f77207768656e206974207761732072656164792e204174207468652074696d652c204920666f756e64207468697320616476696365206d6f7265');
INSERT INTO public.reviews VALUES (1, '8d377fe3-a14a-4ca2-964a-32d4f0f3bd81', 'cleared', 'Saw the drafts.', 'API key hinv_7dfe532', '2027-01-04 05:22:56.531468+00');
INSERT INTO public.scores VALUES (1, '8d377fe3-a14a-4ca2-964a-32d4f0f3bd81', '1', '2027.01.04-08098f5d', 60, 0.9235, 0.3467, 1, '2027-01-04 05:22:56.4719+00', 0.05595613600053184, '{"human": [11, 15, 18, 21, 30, 33, 34, 40, 48, 57, 70, 75, 96, 100, 116, 122, 127, 131, 135, 139, 144, 148, 163, 172, 184, 191, 196, 203, 204, 213, 219, 225, 230, 238, 243, 250, 265, 269, 289, 295], "machine": [], "sections": [{"start": 0, "end": 301, "involvement": 0.9235}]}');
INSERT INTO public.submission_groups VALUES ('9fb88914-d69b-41c0-8334-48e4a343d47a', 'g');
INSERT INTO public.submissions VALUES ('9fb88914-d69b-41c0-8334-48e4a343d47a', 1, 'student:s', 's', 'Zoë (invented)', NULL, 1, 1, true, '44bca0ebe52644edc58657b17cec4f29725d29c2dbb6d5ae9a99f4d21c758732', '2027-01-04 05:22:55.963237+00', '2027-01-04 05:22:55.965549+00');
INSERT INTO public.submissions VALUES ('65aea2ee-5f43-4eda-bd97-dcb70907f2d4', 1, 'student:t', 't', NULL, NULL, 1, 1, true, '7e60017c758f82259665bb11e8e31b196fa530321efdfcdcde0584af3b0149f0', '2027-01-04 05:22:56.494025+00', '2027-01-04 05:22:56.495176+00');
INSERT INTO public.texts VALUES ('8d377fe3-a14a-4ca2-964a-32d4f0f3bd81', '1', '3725fec3dd96f8063ec59f789f9be94b7b2f9384068997e14791b11d0f114a7d', 0.06892289000006713, '[]', '[]', 'About this time I met with an odd volume of the Spectator. It was the third. I had never before seen any of them. I bought it, read it over and over, and was much delighted with it. I thought the writing excellent, and wished, if possible, to imitate it. With this view I took some of the papers, and,');
INSERT INTO public.work VALUES ('857b8411-1579-4fe4-8307-81ba1448fc66', 'extract', 'live', NULL, '2027-01-04 05:22:56.499329+00', '2027-01-04 05:22:56.498273+00', '2027-01-04 05:22:56.498273+00', NULL, NULL, 0, NULL);
SELECT pg_catalog.setval('public.api_keys_id_seq', 1, true);
SELECT pg_catalog.setval('public.assets_id_seq', 1, false);
SELECT pg_catalog.setval('public.assignments_id_seq', 1, true);
SELECT pg_catalog.setval('public.audit_events_id_seq', 4, true);
SELECT pg_catalog.setval('public.connections_id_seq', 1, true);
SELECT pg_catalog.setval('public.courses_id_seq', 1, true);
SELECT pg_catalog.setval('public.errands_id_seq', 1, false);
SELECT pg_catalog.setval('public.files_id_seq', 3, true);
SELECT pg_catalog.setval('public.registrations_id_seq', 1, false);
SELECT pg_catalog.setval('public.reviews_id_seq', 1, true);
SELECT pg_catalog.setval('public.scores_id_seq', 1, true);
SELECT pg_catalog.setval('public.teachings_id_seq', 1, false);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.activities
    ADD CONSTRAINT pk_activities PRIMARY KEY (assignment_id);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT pk_api_keys PRIMARY KEY (id);
ALTER TABLE ONLY public.assets
    ADD CONSTRAINT pk_assets PRIMARY KEY (id);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT pk_assignments PRIMARY KEY (id);
ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT pk_audit_events PRIMARY KEY (id);
ALTER TABLE ONLY public.connections
    ADD CONSTRAINT pk_connections PRIMARY KEY (id);
ALTER TABLE ONLY public.contexts
    ADD CONSTRAINT pk_contexts PRIMARY KEY (connection_id, context_id);
ALTER TABLE ONLY public.courses
    ADD CONSTRAINT pk_courses PRIMARY KEY (id);
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT pk_documents PRIMARY KEY (id);
ALTER TABLE ONLY public.errands
    ADD CONSTRAINT pk_errands PRIMARY KEY (id);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT pk_files PRIMARY KEY (id);
ALTER TABLE ONLY public.models
    ADD CONSTRAINT pk_models PRIMARY KEY (version);
ALTER TABLE ONLY public.nonces
    ADD CONSTRAINT pk_nonces PRIMARY KEY (digest);
ALTER TABLE ONLY public.people
    ADD CONSTRAINT pk_people PRIMARY KEY (id);
ALTER TABLE ONLY public.registrations
    ADD CONSTRAINT pk_registrations PRIMARY KEY (id);
ALTER TABLE ONLY public.rescore_items
    ADD CONSTRAINT pk_rescore_items PRIMARY KEY (job_id, document_id);
ALTER TABLE ONLY public.rescore_jobs
    ADD CONSTRAINT pk_rescore_jobs PRIMARY KEY (id);
ALTER TABLE ONLY public.retention
    ADD CONSTRAINT pk_retention PRIMARY KEY (connection_id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT pk_reviews PRIMARY KEY (id);
ALTER TABLE ONLY public.scores
    ADD CONSTRAINT pk_scores PRIMARY KEY (id);
ALTER TABLE ONLY public.sign_in_links
    ADD CONSTRAINT pk_sign_in_links PRIMARY KEY (digest);
ALTER TABLE ONLY public.sites
    ADD CONSTRAINT pk_sites PRIMARY KEY (connection_id);
ALTER TABLE ONLY public.submission_groups
    ADD CONSTRAINT pk_submission_groups PRIMARY KEY (submission_id, group_id);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT pk_submissions PRIMARY KEY (id);
ALTER TABLE ONLY public.teaching_groups
    ADD CONSTRAINT pk_teaching_groups PRIMARY KEY (teaching_id, group_id);
ALTER TABLE ONLY public.teachings
    ADD CONSTRAINT pk_teachings PRIMARY KEY (id);
ALTER TABLE ONLY public.texts
    ADD CONSTRAINT pk_texts PRIMARY KEY (document_id, extractor);
ALTER TABLE ONLY public.tool_keys
    ADD CONSTRAINT pk_tool_keys PRIMARY KEY (id);
ALTER TABLE ONLY public.visits
    ADD CONSTRAINT pk_visits PRIMARY KEY (digest);
ALTER TABLE ONLY public.work
    ADD CONSTRAINT pk_work PRIMARY KEY (document_id);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT uq_api_keys_digest UNIQUE (digest);
ALTER TABLE ONLY public.assets
    ADD CONSTRAINT uq_assets_registration_id_asset_id_report_url UNIQUE (registration_id, asset_id, report_url);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT uq_assignments_course_id_external_id UNIQUE (course_id, external_id);
ALTER TABLE ONLY public.connections
    ADD CONSTRAINT uq_connections_name UNIQUE (name);
ALTER TABLE ONLY public.courses
    ADD CONSTRAINT uq_courses_connection_id_external_id UNIQUE (connection_id, external_id);
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT uq_documents_submission_id_position UNIQUE (submission_id, "position");
ALTER TABLE ONLY public.errands
    ADD CONSTRAINT uq_errands_connection_id_kind_key UNIQUE (connection_id, kind, key);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT uq_files_connection_id_sha256 UNIQUE (connection_id, sha256);
ALTER TABLE ONLY public.people
    ADD CONSTRAINT uq_people_connection_id_external_id UNIQUE (connection_id, external_id);
ALTER TABLE ONLY public.registrations
    ADD CONSTRAINT uq_registrations_connection_id_client_id UNIQUE (connection_id, client_id);
ALTER TABLE ONLY public.scores
    ADD CONSTRAINT uq_scores_document_id_extractor_model UNIQUE (document_id, extractor, model);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT uq_submissions_assignment_id_author_attempt_version UNIQUE (assignment_id, author, attempt, version);
ALTER TABLE ONLY public.teachings
    ADD CONSTRAINT uq_teachings_person_id_course_id UNIQUE (person_id, course_id);
CREATE INDEX ix_activities_rest_id ON public.activities USING btree (rest_id);
CREATE INDEX ix_api_keys_connection_id ON public.api_keys USING btree (connection_id);
CREATE INDEX ix_assets_document_id ON public.assets USING btree (document_id);
CREATE INDEX ix_audit_events_assignment_id ON public.audit_events USING btree (assignment_id);
CREATE INDEX ix_audit_events_assignment_id_document_id ON public.audit_events USING btree (assignment_id, document_id);
CREATE INDEX ix_audit_events_connection_id ON public.audit_events USING btree (connection_id);
CREATE INDEX ix_audit_events_course_id ON public.audit_events USING btree (course_id);
CREATE INDEX ix_audit_events_document_id ON public.audit_events USING btree (document_id);
CREATE INDEX ix_documents_file_id ON public.documents USING btree (file_id);
CREATE INDEX ix_errands_connection_id_lane_due_at ON public.errands USING btree (connection_id, lane, due_at);
CREATE INDEX ix_errands_due_at ON public.errands USING btree (due_at);
CREATE INDEX ix_nonces_ends_at ON public.nonces USING btree (ends_at);
CREATE INDEX ix_rescore_items_document_id ON public.rescore_items USING btree (document_id);
CREATE INDEX ix_rescore_items_job_id_state ON public.rescore_items USING btree (job_id, state);
CREATE INDEX ix_rescore_items_score_id ON public.rescore_items USING btree (score_id);
CREATE INDEX ix_rescore_jobs_assignment_id ON public.rescore_jobs USING btree (assignment_id);
CREATE INDEX ix_rescore_jobs_connection_id ON public.rescore_jobs USING btree (connection_id);
CREATE INDEX ix_rescore_jobs_course_id ON public.rescore_jobs USING btree (course_id);
CREATE INDEX ix_rescore_jobs_status ON public.rescore_jobs USING btree (status);
CREATE INDEX ix_reviews_document_id ON public.reviews USING btree (document_id);
CREATE INDEX ix_sign_in_links_person_id ON public.sign_in_links USING btree (person_id);
CREATE INDEX ix_submissions_student_id ON public.submissions USING btree (student_id);
CREATE INDEX ix_teachings_course_id ON public.teachings USING btree (course_id);
CREATE INDEX ix_texts_digest ON public.texts USING btree (digest);
CREATE INDEX ix_visits_course_id ON public.visits USING btree (course_id);
CREATE INDEX ix_visits_person_id ON public.visits USING btree (person_id);
CREATE INDEX ix_work_lease ON public.work USING btree (lease);
CREATE INDEX ix_work_running ON public.work USING btree (running);
CREATE INDEX ix_work_stage_lane_due_at ON public.work USING btree (stage, lane, due_at);
CREATE UNIQUE INDEX one_latest_submission ON public.submissions USING btree (assignment_id, author) WHERE latest;
ALTER TABLE ONLY public.activities
    ADD CONSTRAINT fk_activities_assignment_id FOREIGN KEY (assignment_id) REFERENCES public.assignments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT fk_api_keys_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.assets
    ADD CONSTRAINT fk_assets_document_id FOREIGN KEY (document_id) REFERENCES public.documents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.assets
    ADD CONSTRAINT fk_assets_registration_id FOREIGN KEY (registration_id) REFERENCES public.registrations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT fk_assignments_course_id FOREIGN KEY (course_id) REFERENCES public.courses(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT fk_audit_events_assignment_id FOREIGN KEY (assignment_id) REFERENCES public.assignments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT fk_audit_events_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT fk_audit_events_course_id FOREIGN KEY (course_id) REFERENCES public.courses(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT fk_audit_events_document_id FOREIGN KEY (document_id) REFERENCES public.documents(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.contexts
    ADD CONSTRAINT fk_contexts_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.courses
    ADD CONSTRAINT fk_courses_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT fk_documents_file_id FOREIGN KEY (file_id) REFERENCES public.files(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT fk_documents_submission_id FOREIGN KEY (submission_id) REFERENCES public.submissions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.errands
    ADD CONSTRAINT fk_errands_connection_id FOREIGN KEY (connection_id) REFERENCES public.sites(connection_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.files
    ADD CONSTRAINT fk_files_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.people
    ADD CONSTRAINT fk_people_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.registrations
    ADD CONSTRAINT fk_registrations_connection_id FOREIGN KEY (connection_id) REFERENCES public.sites(connection_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rescore_items
    ADD CONSTRAINT fk_rescore_items_document_id FOREIGN KEY (document_id) REFERENCES public.documents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rescore_items
    ADD CONSTRAINT fk_rescore_items_job_id FOREIGN KEY (job_id) REFERENCES public.rescore_jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rescore_items
    ADD CONSTRAINT fk_rescore_items_score_id FOREIGN KEY (score_id) REFERENCES public.scores(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.rescore_jobs
    ADD CONSTRAINT fk_rescore_jobs_assignment_id FOREIGN KEY (assignment_id) REFERENCES public.assignments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rescore_jobs
    ADD CONSTRAINT fk_rescore_jobs_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rescore_jobs
    ADD CONSTRAINT fk_rescore_jobs_course_id FOREIGN KEY (course_id) REFERENCES public.courses(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.retention
    ADD CONSTRAINT fk_retention_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT fk_reviews_document_id FOREIGN KEY (document_id) REFERENCES public.documents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.scores
    ADD CONSTRAINT fk_scores_document_id_extractor FOREIGN KEY (document_id, extractor) REFERENCES public.texts(document_id, extractor) ON DELETE CASCADE;
ALTER TABLE ONLY public.sign_in_links
    ADD CONSTRAINT fk_sign_in_links_person_id FOREIGN KEY (person_id) REFERENCES public.people(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sites
    ADD CONSTRAINT fk_sites_connection_id FOREIGN KEY (connection_id) REFERENCES public.connections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.submission_groups
    ADD CONSTRAINT fk_submission_groups_submission_id FOREIGN KEY (submission_id) REFERENCES public.submissions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT fk_submissions_assignment_id FOREIGN KEY (assignment_id) REFERENCES public.assignments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.teaching_groups
    ADD CONSTRAINT fk_teaching_groups_teaching_id FOREIGN KEY (teaching_id) REFERENCES public.teachings(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.teachings
    ADD CONSTRAINT fk_teachings_course_id FOREIGN KEY (course_id) REFERENCES public.courses(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.teachings
    ADD CONSTRAINT fk_teachings_person_id FOREIGN KEY (person_id) REFERENCES public.people(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.texts
    ADD CONSTRAINT fk_texts_document_id FOREIGN KEY (document_id) REFERENCES public.documents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.visits
    ADD CONSTRAINT fk_visits_course_id FOREIGN KEY (course_id) REFERENCES public.courses(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.visits
    ADD CONSTRAINT fk_visits_person_id FOREIGN KEY (person_id) REFERENCES public.people(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.work
    ADD CONSTRAINT fk_work_document_id FOREIGN KEY (document_id) REFERENCES public.documents(id) ON DELETE CASCADE;
