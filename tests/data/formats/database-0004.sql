BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
CREATE TABLE attempts (
	id INTEGER NOT NULL,
	learner VARCHAR(64) NOT NULL,
	exercise VARCHAR(200) NOT NULL,
	passed BOOLEAN NOT NULL,
	misconception VARCHAR(200),
	checked_at DATETIME NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "attempts" VALUES(1,'ann','column-view',0,'indexing-always-views','2026-12-25 12:59:23.140853');
INSERT INTO "attempts" VALUES(2,'ann','column-view',1,NULL,'2026-12-25 12:59:23.149949');
CREATE TABLE draft_history (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	learner VARCHAR(64) NOT NULL, 
	place VARCHAR(200) NOT NULL, 
	source TEXT NOT NULL, 
	saved_at DATETIME NOT NULL
);
INSERT INTO "draft_history" VALUES(1,'ann','playground','x = 0','2026-12-26 00:00:00.000000');
CREATE TABLE drafts (
	learner VARCHAR(64) NOT NULL,
	place VARCHAR(200) NOT NULL,
	source TEXT NOT NULL,
	saved_at DATETIME NOT NULL,
	PRIMARY KEY (learner, place)
);
INSERT INTO "drafts" VALUES('ann','playground','x = 1  # 形状','2026-12-25 12:59:23.066463');
CREATE TABLE help_shown (
	learner VARCHAR(64) NOT NULL,
	exercise VARCHAR(200) NOT NULL,
	hints INTEGER DEFAULT '0' NOT NULL,
	solution BOOLEAN DEFAULT '0' NOT NULL,
	PRIMARY KEY (learner, exercise)
);
INSERT INTO "help_shown" VALUES('ann','column-view',1,0);
CREATE TABLE homework_codes (
	assignment VARCHAR(200) NOT NULL,
	student VARCHAR(200) NOT NULL,
	code VARCHAR(64) NOT NULL,
	PRIMARY KEY (assignment, student)
);
INSERT INTO "homework_codes" VALUES('week-1','ann','SHW2-AR26-332T');
INSERT INTO "homework_codes" VALUES('week-1','bo','AK9Z-6CYH-5AXD');
CREATE TABLE homework_guesses (
	id INTEGER NOT NULL,
	address VARCHAR(64) NOT NULL,
	guessed_at DATETIME NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE homework_sessions (
	token VARCHAR(64) NOT NULL,
	assignment VARCHAR(200) NOT NULL,
	student VARCHAR(200),
	credential VARCHAR(64) NOT NULL,
	started_at DATETIME NOT NULL,
	PRIMARY KEY (token)
);
CREATE TABLE homework_settings (
	assignment VARCHAR(200) NOT NULL,
	name VARCHAR(200) NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (assignment, name)
);
INSERT INTO "homework_settings" VALUES('week-1','served','{"id":"week-1","title":"Views","items":["my-last-rows","column-view","strides"],"due":"2027-03-01T23:59:00+08:00","has_id":true,"files":["/course/week-1.yaml"]}');
INSERT INTO "homework_settings" VALUES('week-1','questions','{"1":{"topic":"strides","points":1.0,"secret":"only the teacher knows"}}');
INSERT INTO "homework_settings" VALUES('week-1','teacher-secret','N4PN-59RT-692A-QC2Y-RZHK');
INSERT INTO "homework_settings" VALUES('week-1','released','[{"items":["my-last-rows","question-1","column-view"],"students":["bo","ann"],"until":"2027-03-01T23:59:00+08:00"}]');
CREATE TABLE homework_submissions (
	receipt VARCHAR(64) NOT NULL,
	assignment VARCHAR(200) NOT NULL,
	student VARCHAR(200) NOT NULL,
	item VARCHAR(200) NOT NULL,
	attempt INTEGER NOT NULL,
	answer TEXT NOT NULL,
	submitted_at DATETIME NOT NULL,
	rules VARCHAR(64),
	result TEXT,
	picture TEXT, given_back BOOLEAN DEFAULT '0' NOT NULL,
	PRIMARY KEY (receipt),
	CONSTRAINT one_row_an_attempt UNIQUE (assignment, student, item, attempt)
);
INSERT INTO "homework_submissions" VALUES('TJH4-78CD-KEFE','week-1','ann','column-view',1,'def column(x, j):
    return x[:, j]
','2027-03-01 00:00:00.000000','a9a1cbca5c585b08b11bd8b51787b67e0aac3e8da4cdb1e1f2f9e735e98f1ffd','{"status":"passed","feedback":"Correct on all 53 inputs.","misconception":null,"line":null,"backend":"engine","cases":53,"cases_passed":53}',NULL,0);
INSERT INTO "homework_submissions" VALUES('286H-JTR7-HRYT','week-1','ann','column-view',2,'def column(x, j):
    return x.select(1, j)
','2026-12-26 00:00:00.000000',NULL,NULL,NULL,1);
INSERT INTO "homework_submissions" VALUES('VZDK-7WNK-C7X5','week-1','ann','question-1',1,'(8, 1)','2026-12-26 00:00:00.000000',NULL,NULL,NULL,0);
CREATE TABLE predictions (
	learner VARCHAR(64) NOT NULL,
	question VARCHAR(200) NOT NULL,
	answer TEXT NOT NULL,
	correct BOOLEAN NOT NULL,
	answered_at DATETIME NOT NULL,
	PRIMARY KEY (learner, question)
);
INSERT INTO "predictions" VALUES('ann','my-first-lesson/turned','(1, 4)',1,'2026-12-25 12:59:23.106503');
CREATE TABLE preferences (
	learner VARCHAR(64) NOT NULL,
	name VARCHAR(200) NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (learner, name)
);
INSERT INTO "preferences" VALUES('ann','language','zh');
CREATE INDEX ix_attempts_learner ON attempts (learner);
CREATE INDEX ix_homework_codes_code ON homework_codes (code);
CREATE INDEX ix_homework_guesses_address ON homework_guesses (address);
CREATE INDEX ix_draft_history_learner_place ON draft_history (learner, place);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('draft_history',1);
COMMIT;
