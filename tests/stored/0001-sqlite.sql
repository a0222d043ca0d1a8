BEGIN TRANSACTION;
CREATE TABLE activities (
	assignment_id INTEGER NOT NULL, 
	bst DOUBLE, 
	separate_groups BOOLEAN NOT NULL, 
	unrestricted JSON NOT NULL, 
	rest_id TEXT, 
	followed BOOLEAN, 
	polled_at DATETIME, 
	CONSTRAINT pk_activities PRIMARY KEY (assignment_id), 
	CONSTRAINT fk_activities_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE api_keys (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	connection_id INTEGER NOT NULL, 
	prefix TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	ends_at DATETIME, 
	CONSTRAINT fk_api_keys_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE, 
	CONSTRAINT uq_api_keys_digest UNIQUE (digest)
);
INSERT INTO "api_keys" VALUES(1,1,'hinv_73b2ca5','559d131b4265a1c68e4df49f2ec584515bffa89233af05b978c6aed8294358a3','2027-01-04 05:22:53.486321',NULL);
CREATE TABLE assets (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	registration_id INTEGER NOT NULL, 
	asset_id TEXT NOT NULL, 
	report_url TEXT NOT NULL, 
	document_id CHAR(32) NOT NULL, 
	posted_version TEXT, 
	posted_bst DOUBLE, 
	CONSTRAINT fk_assets_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_assets_registration_id FOREIGN KEY(registration_id) REFERENCES registrations (id) ON DELETE CASCADE, 
	CONSTRAINT uq_assets_registration_id_asset_id_report_url UNIQUE (registration_id, asset_id, report_url)
);
CREATE TABLE assignments (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	course_id INTEGER NOT NULL, 
	question TEXT, 
	enabled BOOLEAN NOT NULL, 
	blind BOOLEAN NOT NULL, 
	external_id TEXT NOT NULL, 
	title TEXT, 
	bst DOUBLE, 
	CONSTRAINT ck_assignments_bst_in_range CHECK (bst >= 0 AND bst < 1), 
	CONSTRAINT fk_assignments_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE, 
	CONSTRAINT uq_assignments_course_id_external_id UNIQUE (course_id, external_id)
);
INSERT INTO "assignments" VALUES(1,1,NULL,1,0,'a',NULL,0.35);
CREATE TABLE audit_events (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	at DATETIME NOT NULL, 
	actor TEXT NOT NULL, 
	action VARCHAR(32) NOT NULL, 
	document_id CHAR(32), 
	summary TEXT NOT NULL, 
	detail JSON NOT NULL, 
	connection_id INTEGER, 
	course_id INTEGER, 
	assignment_id INTEGER, 
	CONSTRAINT fk_audit_events_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_audit_events_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE, 
	CONSTRAINT fk_audit_events_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_audit_events_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE SET NULL
);
INSERT INTO "audit_events" VALUES(1,'2027-01-04 05:22:53.485158','Command line','key',NULL,'Created key hinv_73b2ca5','{}',1,NULL,NULL);
INSERT INTO "audit_events" VALUES(2,'2027-01-04 05:22:54.461745','API key hinv_73b2ca5','threshold',NULL,'Changed the threshold from inherited to 0.35','{"before": null, "after": 0.35}',1,1,1);
INSERT INTO "audit_events" VALUES(3,'2027-01-04 05:22:54.470865','API key hinv_73b2ca5','review','0e7a48b7eb5e48d08dc0d6a5538196fa','Marked the document as cleared','{}',1,1,1);
INSERT INTO "audit_events" VALUES(4,'2027-01-04 05:22:54.499231','API key hinv_73b2ca5','view','0e7a48b7eb5e48d08dc0d6a5538196fa','Viewed the report','{}',1,1,1);
CREATE TABLE connections (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	kind VARCHAR(32) NOT NULL, 
	bst DOUBLE, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT ck_connections_known_kind CHECK (kind IN ('api', 'moodle', 'canvas')), 
	CONSTRAINT ck_connections_bst_in_range CHECK (bst >= 0 AND bst < 1), 
	CONSTRAINT uq_connections_name UNIQUE (name)
);
INSERT INTO "connections" VALUES(1,'school','api',NULL,'2027-01-04 05:22:53.482524');
CREATE TABLE contexts (
	connection_id INTEGER NOT NULL, 
	context_id TEXT NOT NULL, 
	course TEXT NOT NULL, 
	CONSTRAINT pk_contexts PRIMARY KEY (connection_id, context_id), 
	CONSTRAINT fk_contexts_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE
);
CREATE TABLE courses (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	connection_id INTEGER NOT NULL, 
	external_id TEXT NOT NULL, 
	title TEXT, 
	bst DOUBLE, 
	CONSTRAINT ck_courses_bst_in_range CHECK (bst >= 0 AND bst < 1), 
	CONSTRAINT fk_courses_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE, 
	CONSTRAINT uq_courses_connection_id_external_id UNIQUE (connection_id, external_id)
);
INSERT INTO "courses" VALUES(1,1,'c',NULL,NULL);
CREATE TABLE documents (
	id CHAR(32) NOT NULL, 
	submission_id CHAR(32) NOT NULL, 
	position INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	file_id INTEGER, 
	status VARCHAR(32) NOT NULL, 
	reason TEXT, 
	message TEXT, 
	extractor TEXT, 
	model TEXT, 
	CONSTRAINT pk_documents PRIMARY KEY (id), 
	CONSTRAINT ck_documents_no_score_has_reason CHECK ((status IN ('not_scored', 'failed')) = (reason IS NOT NULL AND message IS NOT NULL)), 
	CONSTRAINT ck_documents_score_has_version CHECK (status != 'scored' OR (extractor IS NOT NULL AND model IS NOT NULL)), 
	CONSTRAINT ck_documents_known_status CHECK (status IN ('queued', 'scored', 'not_scored', 'failed')), 
	CONSTRAINT fk_documents_file_id FOREIGN KEY(file_id) REFERENCES files (id) DEFERRABLE INITIALLY DEFERRED, 
	CONSTRAINT fk_documents_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE, 
	CONSTRAINT uq_documents_submission_id_position UNIQUE (submission_id, position)
);
INSERT INTO "documents" VALUES('0e7a48b7eb5e48d08dc0d6a5538196fa','df109b8ea2ba478b83e3d30554a0e7f1',0,'essay.txt',1,'scored',NULL,NULL,'1','2027.01.04-08098f5d');
INSERT INTO "documents" VALUES('15d821451a30441cbdc07775bcdcdfd0','df109b8ea2ba478b83e3d30554a0e7f1',1,'empty.txt',2,'not_scored','no_text','The document has no visible text. Check it and submit it again.','1',NULL);
INSERT INTO "documents" VALUES('5f42e69cfb074c28b65163ecb1900f7e','b41c5e2d309f434d88080a80da85abfe',0,'text',3,'queued',NULL,NULL,NULL,NULL);
CREATE TABLE errands (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	connection_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	lane VARCHAR(32) NOT NULL, 
	details JSON NOT NULL, 
	asked_at DATETIME NOT NULL, 
	due_at DATETIME, 
	lease CHAR(32), 
	tries INTEGER NOT NULL, 
	error TEXT, 
	CONSTRAINT fk_errands_connection_id FOREIGN KEY(connection_id) REFERENCES sites (connection_id) ON DELETE CASCADE, 
	CONSTRAINT uq_errands_connection_id_kind_key UNIQUE (connection_id, kind, "key")
);
CREATE TABLE files (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	connection_id INTEGER NOT NULL, 
	sha256 TEXT NOT NULL, 
	data BLOB NOT NULL, 
	CONSTRAINT fk_files_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE, 
	CONSTRAINT uq_files_connection_id_sha256 UNIQUE (connection_id, sha256)
);
INSERT INTO "files" VALUES(1,1,'3ff30d86cbe2fe61e3897abf102eab7dbf51cdcba476db390a413286ec52ea12',X'41626F757420746869732074696D652049206D6574207769746820616E206F646420766F6C756D65206F662074686520537065637461746F722E20497420776173207468652074686972642E204920686164206E65766572206265666F7265207365656E20616E79206F66207468656D2E204920626F756768742069742C2072656164206974206F76657220616E64206F7665722C20616E6420776173206D7563682064656C69676874656420776974682069742E20492074686F75676874207468652077726974696E6720657863656C6C656E742C20616E64207769736865642C20696620706F737369626C652C20746F20696D69746174652069742E205769746820746869732076696577204920746F6F6B20736F6D65206F6620746865207061706572732C20616E642C');
INSERT INTO "files" VALUES(2,1,'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',X'');
INSERT INTO "files" VALUES(3,1,'f91ffa8f27e7f3b6e69119445d35a9374d342bb19c415966de3825bac02add37',X'5468652073756D6D65722049207475726E6564206E696E652C206D79206772616E646D6F746865722064656369646564206974207761732074696D6520666F72206D6520746F206C6561726E20746F2062616B652062726561642E20536865206E6576657220757365642061207265636970652E20496E73746561642C207368652070726573736564206D792068616E647320696E746F2074686520646F75676820616E6420746F6C64206D6520746F2070617920617474656E74696F6E20746F20686F772069742066656C742C20696E73697374696E67207468617420697420776F756C64206C6574206D65206B6E6F77207768656E206974207761732072656164792E204174207468652074696D652C204920666F756E64207468697320616476696365206D6F7265');
CREATE TABLE models (
	version TEXT NOT NULL, 
	error_rates JSON, 
	CONSTRAINT pk_models PRIMARY KEY (version)
);
CREATE TABLE nonces (
	digest TEXT NOT NULL, 
	ends_at DATETIME NOT NULL, 
	CONSTRAINT pk_nonces PRIMARY KEY (digest)
);
CREATE TABLE people (
	id CHAR(32) NOT NULL, 
	connection_id INTEGER, 
	external_id TEXT NOT NULL, 
	name TEXT, 
	role VARCHAR(32) NOT NULL, 
	CONSTRAINT pk_people PRIMARY KEY (id), 
	CONSTRAINT ck_people_has_connection CHECK ((role = 'operator') = (connection_id IS NULL)), 
	CONSTRAINT ck_people_known_role CHECK (role IN ('operator', 'admin', 'instructor')), 
	CONSTRAINT fk_people_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE, 
	CONSTRAINT uq_people_connection_id_external_id UNIQUE (connection_id, external_id)
);
CREATE TABLE registrations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	connection_id INTEGER NOT NULL, 
	client_id TEXT NOT NULL, 
	issuer TEXT NOT NULL, 
	authorization_url TEXT NOT NULL, 
	token_url TEXT NOT NULL, 
	keys_url TEXT NOT NULL, 
	deployments JSON NOT NULL, 
	CONSTRAINT fk_registrations_connection_id FOREIGN KEY(connection_id) REFERENCES sites (connection_id) ON DELETE CASCADE, 
	CONSTRAINT uq_registrations_connection_id_client_id UNIQUE (connection_id, client_id)
);
CREATE TABLE rescore_items (
	job_id CHAR(32) NOT NULL, 
	document_id CHAR(32) NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	score_id INTEGER, 
	ended_at DATETIME, 
	error TEXT, 
	"before" VARCHAR(32), 
	"after" VARCHAR(32), 
	CONSTRAINT pk_rescore_items PRIMARY KEY (job_id, document_id), 
	CONSTRAINT ck_rescore_items_known_state CHECK (state IN ('waiting', 'sent', 'done', 'failed')), 
	CONSTRAINT fk_rescore_items_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_rescore_items_job_id FOREIGN KEY(job_id) REFERENCES rescore_jobs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_rescore_items_score_id FOREIGN KEY(score_id) REFERENCES scores (id) ON DELETE SET NULL
);
CREATE TABLE rescore_jobs (
	id CHAR(32) NOT NULL, 
	model TEXT NOT NULL, 
	status VARCHAR(32) NOT NULL, 
	up_to_date INTEGER NOT NULL, 
	actor TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	started_at DATETIME, 
	connection_id INTEGER, 
	course_id INTEGER, 
	assignment_id INTEGER, 
	CONSTRAINT pk_rescore_jobs PRIMARY KEY (id), 
	CONSTRAINT ck_rescore_jobs_known_status CHECK (status IN ('queued', 'running', 'done', 'cancelled')), 
	CONSTRAINT fk_rescore_jobs_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_rescore_jobs_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE, 
	CONSTRAINT fk_rescore_jobs_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE
);
CREATE TABLE retention (
	connection_id INTEGER NOT NULL, 
	days INTEGER NOT NULL, 
	CONSTRAINT pk_retention PRIMARY KEY (connection_id), 
	CONSTRAINT ck_retention_at_least_a_day CHECK (days >= 1), 
	CONSTRAINT fk_retention_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE
);
CREATE TABLE reviews (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id CHAR(32) NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	note TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT ck_reviews_known_state CHECK (state IN ('open', 'discussed', 'cleared', 'referred')), 
	CONSTRAINT fk_reviews_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "reviews" VALUES(1,'0e7a48b7eb5e48d08dc0d6a5538196fa','cleared','Saw the drafts.','API key hinv_73b2ca5','2027-01-04 05:22:54.472154');
CREATE TABLE scores (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id CHAR(32) NOT NULL, 
	extractor TEXT NOT NULL, 
	model TEXT NOT NULL, 
	words INTEGER NOT NULL, 
	involvement DOUBLE NOT NULL, 
	low DOUBLE NOT NULL, 
	high DOUBLE NOT NULL, 
	created_at DATETIME NOT NULL, 
	seconds DOUBLE NOT NULL, 
	spans JSON NOT NULL, 
	CONSTRAINT ck_scores_involvement_in_range CHECK (involvement >= 0 AND involvement <= 1), 
	CONSTRAINT ck_scores_interval_in_range CHECK (low >= 0 AND low <= high AND high <= 1), 
	CONSTRAINT fk_scores_document_id_extractor FOREIGN KEY(document_id, extractor) REFERENCES texts (document_id, extractor) ON DELETE CASCADE, 
	CONSTRAINT uq_scores_document_id_extractor_model UNIQUE (document_id, extractor, model)
);
INSERT INTO "scores" VALUES(1,'0e7a48b7eb5e48d08dc0d6a5538196fa','1','2027.01.04-08098f5d',60,0.9235,0.3467,1.0,'2027-01-04 05:22:54.437538',8.72720300003493321128e-02,'{"human": [11, 15, 18, 21, 30, 33, 34, 40, 48, 57, 70, 75, 96, 100, 116, 122, 127, 131, 135, 139, 144, 148, 163, 172, 184, 191, 196, 203, 204, 213, 219, 225, 230, 238, 243, 250, 265, 269, 289, 295], "machine": [], "sections": [{"start": 0, "end": 301, "involvement": 0.9235}]}');
CREATE TABLE sign_in_links (
	digest TEXT NOT NULL, 
	person_id CHAR(32) NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_sign_in_links PRIMARY KEY (digest), 
	CONSTRAINT fk_sign_in_links_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE sites (
	connection_id INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	origins JSON NOT NULL, 
	sealed_secret TEXT NOT NULL, 
	sealed_token TEXT, 
	account_uuid TEXT, 
	events_keys_url TEXT, 
	invitation_digest TEXT, 
	invitation_ends_at DATETIME, 
	heard_at DATETIME, 
	CONSTRAINT pk_sites PRIMARY KEY (connection_id), 
	CONSTRAINT fk_sites_connection_id FOREIGN KEY(connection_id) REFERENCES connections (id) ON DELETE CASCADE
);
CREATE TABLE submission_groups (
	submission_id CHAR(32) NOT NULL, 
	group_id TEXT NOT NULL, 
	CONSTRAINT pk_submission_groups PRIMARY KEY (submission_id, group_id), 
	CONSTRAINT fk_submission_groups_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "submission_groups" VALUES('df109b8ea2ba478b83e3d30554a0e7f1','g');
CREATE TABLE submissions (
	id CHAR(32) NOT NULL, 
	assignment_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	student_id TEXT, 
	student_name TEXT, 
	team_id TEXT, 
	attempt INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	latest BOOLEAN NOT NULL, 
	fingerprint TEXT NOT NULL, 
	submitted_at DATETIME NOT NULL, 
	received_at DATETIME NOT NULL, 
	CONSTRAINT pk_submissions PRIMARY KEY (id), 
	CONSTRAINT ck_submissions_numbered CHECK (attempt >= 0 AND version >= 1), 
	CONSTRAINT ck_submissions_has_author CHECK (student_id IS NOT NULL OR team_id IS NOT NULL), 
	CONSTRAINT fk_submissions_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT uq_submissions_assignment_id_author_attempt_version UNIQUE (assignment_id, author, attempt, version)
);
INSERT INTO "submissions" VALUES('df109b8ea2ba478b83e3d30554a0e7f1',1,'student:s','s','Zoë (invented)',NULL,1,1,1,'44bca0ebe52644edc58657b17cec4f29725d29c2dbb6d5ae9a99f4d21c758732','2027-01-04 05:22:53.566372','2027-01-04 05:22:53.568336');
INSERT INTO "submissions" VALUES('b41c5e2d309f434d88080a80da85abfe',1,'student:t','t',NULL,NULL,1,1,1,'7e60017c758f82259665bb11e8e31b196fa530321efdfcdcde0584af3b0149f0','2027-01-04 05:22:54.447690','2027-01-04 05:22:54.448653');
CREATE TABLE teaching_groups (
	teaching_id INTEGER NOT NULL, 
	group_id TEXT NOT NULL, 
	CONSTRAINT pk_teaching_groups PRIMARY KEY (teaching_id, group_id), 
	CONSTRAINT fk_teaching_groups_teaching_id FOREIGN KEY(teaching_id) REFERENCES teachings (id) ON DELETE CASCADE
);
CREATE TABLE teachings (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	person_id CHAR(32) NOT NULL, 
	course_id INTEGER NOT NULL, 
	all_groups BOOLEAN NOT NULL, 
	CONSTRAINT fk_teachings_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_teachings_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE, 
	CONSTRAINT uq_teachings_person_id_course_id UNIQUE (person_id, course_id)
);
CREATE TABLE texts (
	document_id CHAR(32) NOT NULL, 
	extractor TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	seconds DOUBLE NOT NULL, 
	notices JSON NOT NULL, 
	excluded JSON NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_texts PRIMARY KEY (document_id, extractor), 
	CONSTRAINT fk_texts_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "texts" VALUES('0e7a48b7eb5e48d08dc0d6a5538196fa','1','3725fec3dd96f8063ec59f789f9be94b7b2f9384068997e14791b11d0f114a7d',1.67652933000681514386e-01,'[]','[]','About this time I met with an odd volume of the Spectator. It was the third. I had never before seen any of them. I bought it, read it over and over, and was much delighted with it. I thought the writing excellent, and wished, if possible, to imitate it. With this view I took some of the papers, and,');
CREATE TABLE tool_keys (
	id TEXT NOT NULL, 
	sealed_jwk TEXT NOT NULL, 
	CONSTRAINT pk_tool_keys PRIMARY KEY (id)
);
CREATE TABLE visits (
	digest TEXT NOT NULL, 
	person_id CHAR(32) NOT NULL, 
	course_id INTEGER NOT NULL, 
	reach JSON, 
	cookie_digest TEXT, 
	session TEXT NOT NULL, 
	ends_at DATETIME NOT NULL, 
	CONSTRAINT pk_visits PRIMARY KEY (digest), 
	CONSTRAINT fk_visits_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_visits_person_id FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE work (
	document_id CHAR(32) NOT NULL, 
	stage VARCHAR(32) NOT NULL, 
	lane VARCHAR(32) NOT NULL, 
	extractor TEXT, 
	created_at DATETIME NOT NULL, 
	due_at DATETIME, 
	sent_at DATETIME, 
	lease CHAR(32), 
	running TEXT, 
	tries INTEGER NOT NULL, 
	error TEXT, 
	CONSTRAINT pk_work PRIMARY KEY (document_id), 
	CONSTRAINT ck_work_known_lane CHECK (lane IN ('live', 'bulk')), 
	CONSTRAINT ck_work_score_has_text CHECK (stage != 'score' OR extractor IS NOT NULL), 
	CONSTRAINT ck_work_known_stage CHECK (stage IN ('extract', 'score')), 
	CONSTRAINT ck_work_failure_has_error CHECK (due_at IS NOT NULL OR error IS NOT NULL), 
	CONSTRAINT fk_work_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "work" VALUES('5f42e69cfb074c28b65163ecb1900f7e','extract','live',NULL,'2027-01-04 05:22:54.450582','2027-01-04 05:22:54.449954','2027-01-04 05:22:54.449954',NULL,NULL,0,NULL);
CREATE INDEX ix_nonces_ends_at ON nonces (ends_at);
CREATE INDEX ix_api_keys_connection_id ON api_keys (connection_id);
CREATE INDEX ix_errands_connection_id_lane_due_at ON errands (connection_id, lane, due_at);
CREATE INDEX ix_errands_due_at ON errands (due_at);
CREATE INDEX ix_sign_in_links_person_id ON sign_in_links (person_id);
CREATE INDEX ix_teachings_course_id ON teachings (course_id);
CREATE INDEX ix_visits_course_id ON visits (course_id);
CREATE INDEX ix_visits_person_id ON visits (person_id);
CREATE INDEX ix_activities_rest_id ON activities (rest_id);
CREATE INDEX ix_rescore_jobs_assignment_id ON rescore_jobs (assignment_id);
CREATE INDEX ix_rescore_jobs_connection_id ON rescore_jobs (connection_id);
CREATE INDEX ix_rescore_jobs_course_id ON rescore_jobs (course_id);
CREATE INDEX ix_rescore_jobs_status ON rescore_jobs (status);
CREATE INDEX ix_submissions_student_id ON submissions (student_id);
CREATE UNIQUE INDEX one_latest_submission ON submissions (assignment_id, author) WHERE latest = 1;
CREATE INDEX ix_documents_file_id ON documents (file_id);
CREATE INDEX ix_assets_document_id ON assets (document_id);
CREATE INDEX ix_audit_events_assignment_id ON audit_events (assignment_id);
CREATE INDEX ix_audit_events_assignment_id_document_id ON audit_events (assignment_id, document_id);
CREATE INDEX ix_audit_events_connection_id ON audit_events (connection_id);
CREATE INDEX ix_audit_events_course_id ON audit_events (course_id);
CREATE INDEX ix_audit_events_document_id ON audit_events (document_id);
CREATE INDEX ix_reviews_document_id ON reviews (document_id);
CREATE INDEX ix_texts_digest ON texts (digest);
CREATE INDEX ix_work_lease ON work (lease);
CREATE INDEX ix_work_running ON work (running);
CREATE INDEX ix_work_stage_lane_due_at ON work (stage, lane, due_at);
CREATE INDEX ix_rescore_items_document_id ON rescore_items (document_id);
CREATE INDEX ix_rescore_items_job_id_state ON rescore_items (job_id, state);
CREATE INDEX ix_rescore_items_score_id ON rescore_items (score_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('connections',1);
INSERT INTO "sqlite_sequence" VALUES('audit_events',4);
INSERT INTO "sqlite_sequence" VALUES('api_keys',1);
INSERT INTO "sqlite_sequence" VALUES('courses',1);
INSERT INTO "sqlite_sequence" VALUES('assignments',1);
INSERT INTO "sqlite_sequence" VALUES('files',3);
INSERT INTO "sqlite_sequence" VALUES('scores',1);
INSERT INTO "sqlite_sequence" VALUES('reviews',1);
COMMIT;
