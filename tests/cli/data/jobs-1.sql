BEGIN TRANSACTION;
CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        -- These three repeat what the JSON says, to find a job by.
        mission INTEGER,
        parent TEXT,
        is_live INTEGER NOT NULL,
        progress TEXT NOT NULL,
        brief TEXT NOT NULL
    ) STRICT;
INSERT INTO "jobs" VALUES(1,2,NULL,0,'{"state":"waiting","session":"d3cbc1a2fe","pid":null,"model":"claude-haiku-5-5","endedAt":"2026-03-04T12:00:00Z","text":"Red or blue?","failure":null,"question":{"kind":"question","text":"Red or blue?","detail":null},"answer":null,"isShown":false,"inbox":[],"isStopping":false,"isTold":false,"changedFiles":[],"patch":null,"vote":null}','{"agent":"scout","prompt":"You are a scout. Somebody else will do the task, and will not see what you read, so find what they need and report it.\n\nSearch first, and read only the parts that matter. Follow a name to where it is defined and to where it is used, and\nlook for the tests that cover it.\n\nReport:\n- the files and line ranges that matter, each with one line on why;\n- how those parts fit together, with the signatures that the work must use;\n- the risks: callers that could break, behaviour without a test, and what you could not find out.","task":"paint","createdAt":"2026-03-04T12:00:00Z","mission":"M2","parent":null,"pool":"58a70b3a7ffb0929","depth":1,"root":"/HOME/app","project":"/HOME/app","borrowed":[],"grants":{"mode":"plan","hosts":["example.com"],"paths":[{"path":"/HOME/.chime/outputs","access":"read"}]},"namedHosts":["example.com"],"tools":["memory_show","index_search","file_read","file_find","file_grep","shell","ask_parent"],"flags":{"backend":"anthropic","model":null,"tier":"cheap","maxRounds":null,"maxTokens":null,"maxCost":"2","timeoutMs":60000},"purse":{"run":"58a70b3a7ffb0929","keptBack":0.0,"task":null},"timeLimitMs":1800000,"isIsolated":false,"isBackground":false,"ballot":null}');
CREATE TABLE missions (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL) STRICT;
INSERT INTO "missions" VALUES(1,'{"objective":"One","createdAt":"2026-03-04T12:00:00Z","closed":{"outcome":"done","time":"2026-03-04T12:00:00Z"},"decisions":[{"time":"2026-03-04T12:00:00Z","by":"person","text":"Decided","job":null,"question":null}],"links":[{"kind":"pull-request","url":"PR#4","result":"merged","time":"2026-03-04T12:00:00Z"}]}');
INSERT INTO "missions" VALUES(2,'{"objective":"Two","createdAt":"2026-03-04T12:00:00Z","closed":null,"decisions":[],"links":[]}');
CREATE INDEX jobs_by_mission ON jobs (mission) WHERE mission IS NOT NULL;
CREATE INDEX jobs_by_parent ON jobs (parent) WHERE parent IS NOT NULL;
CREATE INDEX live_jobs ON jobs (is_live) WHERE is_live;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('missions',2);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
COMMIT;
PRAGMA user_version = 1;
