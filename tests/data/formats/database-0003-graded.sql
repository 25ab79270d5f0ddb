BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE attempts (
	id INTEGER NOT NULL, 
	learner VARCHAR(64) NOT NULL, 
	exercise VARCHAR(200) NOT NULL, 
	passed BOOLEAN NOT NULL, 
	misconception VARCHAR(200), 
	checked_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE drafts (
	learner VARCHAR(64) NOT NULL, 
	place VARCHAR(200) NOT NULL, 
	source TEXT NOT NULL, 
	saved_at DATETIME NOT NULL, 
	PRIMARY KEY (learner, place)
);
CREATE TABLE help_shown (
	learner VARCHAR(64) NOT NULL, 
	exercise VARCHAR(200) NOT NULL, 
	hints INTEGER DEFAULT '0' NOT NULL, 
	solution BOOLEAN DEFAULT '0' NOT NULL, 
	PRIMARY KEY (learner, exercise)
);
CREATE TABLE homework_codes (
	assignment VARCHAR(200) NOT NULL, 
	student VARCHAR(200) NOT NULL, 
	code VARCHAR(64) NOT NULL, 
	PRIMARY KEY (assignment, student)
);
INSERT INTO "homework_codes" VALUES('week-1','ann','86ZB-5A3V-EEPE');
INSERT INTO "homework_codes" VALUES('week-1','bo','PRRX-PH6X-D9ZR');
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
INSERT INTO "homework_settings" VALUES('week-1','teacher-secret','9SCG-3P2T-CZKH-9EFT-P8WT');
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
	picture TEXT, 
	PRIMARY KEY (receipt), 
	CONSTRAINT one_row_an_attempt UNIQUE (assignment, student, item, attempt)
);
INSERT INTO "homework_submissions" VALUES('B76K-454W-NG4M','week-1','ann','column-view',1,'def column(x, j):
    return x[j]
','2026-12-25 00:00:00.000000','a9a1cbca5c585b08b11bd8b51787b67e0aac3e8da4cdb1e1f2f9e735e98f1ffd','{"status":"failed","feedback":"Take `column(x, j=0)`. `x` has shape `(1, 2)`.\n\nThe result should have shape `(1,)`, but yours has `(2,)`.\n\nThat is row `j`. The first index picks along dim 0, the rows; columns come second.","misconception":"dims-mixed-up","line":null,"backend":"engine","cases":53,"cases_passed":3}','{"call":"column(x, j=0)","setup":"import torch\nx = torch.tensor([0, 1], dtype=torch.int64).view((1, 2))","inputs":[{"id":0,"label":"x","storage":0,"dtype":"int64","shape":[1,2],"strides":[2,1],"offset":0,"contiguous":true,"values":[0,1],"requires_grad":false,"grad_fn":null,"image":null}],"yours":[{"id":2,"label":"yours","storage":0,"dtype":"int64","shape":[2],"strides":[1],"offset":0,"contiguous":true,"values":[0,1],"requires_grad":false,"grad_fn":null,"image":null}],"expected":[{"id":1,"label":"expected","storage":0,"dtype":"int64","shape":[1],"strides":[2],"offset":0,"contiguous":true,"values":[0],"requires_grad":false,"grad_fn":null,"image":null}],"storages":[{"id":0,"dtype":"int64","size":2,"nbytes":16,"device":"cpu","simulated":false,"values":{"0":0,"1":1}}],"yours_text":"tensor of shape (2,)","expected_text":"tensor of shape (1,)","about_input":null}');
CREATE TABLE predictions (
	learner VARCHAR(64) NOT NULL, 
	question VARCHAR(200) NOT NULL, 
	answer TEXT NOT NULL, 
	correct BOOLEAN NOT NULL, 
	answered_at DATETIME NOT NULL, 
	PRIMARY KEY (learner, question)
);
CREATE TABLE preferences (
	learner VARCHAR(64) NOT NULL, 
	name VARCHAR(200) NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (learner, name)
);
CREATE INDEX ix_attempts_learner ON attempts (learner);
CREATE INDEX ix_homework_codes_code ON homework_codes (code);
CREATE INDEX ix_homework_guesses_address ON homework_guesses (address);
COMMIT;
