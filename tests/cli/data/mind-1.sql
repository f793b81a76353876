BEGIN TRANSACTION;
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task TEXT NOT NULL,
        epoch INTEGER NOT NULL,
        at INTEGER NOT NULL,
        is_open INTEGER NOT NULL,
        lesson TEXT, -- the task's text, after a failure of ability that was not cleared
        record TEXT NOT NULL
    ) STRICT;
INSERT INTO "attempts" VALUES(1,'t-000001',0,1772625600,0,'Hard; fix it','{"tier":"balanced","failure":"no-sources","detail":"the note has no source: no page was read, and no address given","model":"claude-sonnet-5-5","maxRounds":50,"costUsd":0.00305,"session":"78a9ecdaaf","startedAt":"2026-03-04T12:00:00Z"}');
INSERT INTO "attempts" VALUES(2,'t-000001',0,1772625600,0,'Hard; fix it','{"tier":"strong","failure":"no-sources","detail":"the note has no source: no page was read, and no address given","model":"claude-opus-5-5","maxRounds":75,"costUsd":0.0061,"session":"e3807f262a","startedAt":"2026-03-04T12:00:00Z"}');
INSERT INTO "attempts" VALUES(3,'t-000001',0,1772625600,0,'Hard; fix it','{"tier":"strong","failure":"no-sources","detail":"the note has no source: no page was read, and no address given","model":"claude-opus-5-5","maxRounds":100,"costUsd":0.0061,"session":"5c758e47ef","startedAt":"2026-03-04T12:00:00Z"}');
INSERT INTO "attempts" VALUES(4,'t-000002',0,1772625600,0,NULL,'{"tier":"balanced","failure":null,"detail":null,"model":"claude-sonnet-5-5","maxRounds":50,"costUsd":0.00305,"session":"98a3cfc86b","startedAt":"2026-03-04T12:00:00Z"}');
CREATE TABLE cycles (
        id INTEGER PRIMARY KEY,
        at INTEGER NOT NULL, -- Unix seconds, here and below
        phase TEXT, -- the one under way
        figures TEXT
    ) STRICT;
INSERT INTO "cycles" VALUES(1,1772625600,NULL,'{"phases":[{"name":"housekeeping","durationMs":2,"detail":"0 clones pruned, 0 mutations expired, 0 wiki pages listed","ok":true},{"name":"wake","durationMs":1,"detail":"no heartbeat yet","ok":true},{"name":"assess","durationMs":16,"detail":"2 tasks due, 0 parked","ok":true},{"name":"plan","durationMs":5,"detail":"t-000001 at balanced, t-000002 at balanced","ok":true},{"name":"act","durationMs":135,"detail":"1 noted, 1 parked","ok":true},{"name":"write","durationMs":2,"detail":"2 results in the chronicle, 1 ticked","ok":true}],"outcomes":["parked","noted"],"costUsd":0.0183}');
CREATE TABLE mutations (id INTEGER PRIMARY KEY AUTOINCREMENT, is_pending INTEGER NOT NULL, record TEXT NOT NULL) STRICT;
INSERT INTO "mutations" VALUES(1,1,'{"kind":"split","of":"Hard; fix it","replaces":"t-000001","parts":[{"text":"Hard","project":null,"research":true,"tier":null,"source":null},{"text":"fix it","project":null,"research":true,"tier":null,"source":null}],"state":"pending","reason":"t-000001 is parked, and looks like several tasks","from":"chime","createdAt":"2026-03-04T12:00:00Z","decidedAt":null,"tasks":[]}');
CREATE TABLE results (
        id INTEGER PRIMARY KEY,
        task TEXT NOT NULL,
        at INTEGER NOT NULL,
        is_success INTEGER NOT NULL,
        is_settled INTEGER NOT NULL DEFAULT 0,
        record TEXT NOT NULL,
        product TEXT -- until it is published
    ) STRICT;
INSERT INTO "results" VALUES(1,'t-000001',1772625600,0,1,'{"id":"t-000001","text":"Hard; fix it","project":null,"research":true,"tier":null,"source":null,"outcome":"parked","attempts":[{"tier":"balanced","failure":"no-sources","detail":"the note has no source: no page was read, and no address given","model":"claude-sonnet-5-5","maxRounds":50,"costUsd":0.00305,"session":"78a9ecdaaf","startedAt":"2026-03-04T12:00:00Z"},{"tier":"strong","failure":"no-sources","detail":"the note has no source: no page was read, and no address given","model":"claude-opus-5-5","maxRounds":75,"costUsd":0.0061,"session":"e3807f262a","startedAt":"2026-03-04T12:00:00Z"},{"tier":"strong","failure":"no-sources","detail":"the note has no source: no page was read, and no address given","model":"claude-opus-5-5","maxRounds":100,"costUsd":0.0061,"session":"5c758e47ef","startedAt":"2026-03-04T12:00:00Z"}],"costUsd":0.01525,"entry":null,"proposal":null,"repository":null,"baseCommit":null,"note":null,"reason":{"code":"task-failed","message":"it failed 3 times: the note has no source: no page was read, and no address given","hint":"`chime tasks show t-000001` has each attempt; mend the cause or reword it, then `chime escalations clear t-000001`"},"denied":[],"warnings":[],"clone":null,"cycle":1,"endedAt":"2026-03-04T12:00:00Z"}',NULL);
INSERT INTO "results" VALUES(2,'t-000002',1772625600,1,1,'{"id":"t-000002","text":"Easy one","project":null,"research":true,"tier":null,"source":null,"outcome":"noted","attempts":[{"tier":"balanced","failure":null,"detail":null,"model":"claude-sonnet-5-5","maxRounds":50,"costUsd":0.00305,"session":"98a3cfc86b","startedAt":"2026-03-04T12:00:00Z"}],"costUsd":0.00305,"entry":null,"proposal":null,"repository":null,"baseCommit":null,"note":"/HOME/.chime/wiki/research/easy-one-f2256c.md","reason":null,"denied":[],"warnings":[],"clone":null,"cycle":1,"endedAt":"2026-03-04T12:00:00Z"}',NULL);
CREATE TABLE schedules (scheduler TEXT PRIMARY KEY, at INTEGER NOT NULL, seconds INTEGER NOT NULL) STRICT;
CREATE TABLE tasks (
        id TEXT PRIMARY KEY,
        first_seen INTEGER NOT NULL,
        epoch INTEGER NOT NULL DEFAULT 0 -- one more with each success and each clear
    ) STRICT;
INSERT INTO "tasks" VALUES('t-000001',1772625600,0);
INSERT INTO "tasks" VALUES('t-000002',1772625600,1);
CREATE INDEX unfinished_cycles ON cycles (id) WHERE phase IS NOT NULL;
CREATE INDEX attempts_by_task ON attempts (task, epoch);
CREATE INDEX attempts_by_time ON attempts (at);
CREATE INDEX open_attempts ON attempts (id) WHERE is_open;
CREATE INDEX lessons ON attempts (id) WHERE lesson IS NOT NULL;
CREATE INDEX results_by_task ON results (task);
CREATE INDEX results_by_time ON results (at);
CREATE INDEX unsettled_results ON results (id) WHERE NOT is_settled;
CREATE INDEX pending_mutations ON mutations (id) WHERE is_pending;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('mutations',1);
COMMIT;
PRAGMA user_version = 1;
