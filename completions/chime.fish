# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_chime_global_optspecs
    string join \n json color= C= h/help V/version
end

function __fish_chime_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_chime_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_chime_using_subcommand
    set -l cmd (__fish_chime_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c chime -n "__fish_chime_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_needs_command" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_needs_command" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_needs_command" -s V -l version -d 'Print version'
complete -c chime -n "__fish_chime_needs_command" -f -a "status" -d 'Show each project\'s version, branch, changes and distance from its remote'
complete -c chime -n "__fish_chime_needs_command" -f -a "fetch" -d 'Fetch every remote of each project, and list what is now behind'
complete -c chime -n "__fish_chime_needs_command" -f -a "pull" -d 'Fetch each project, and fast-forward its current branch'
complete -c chime -n "__fish_chime_needs_command" -f -a "exec" -d 'Run a command in each project, and group the output by project'
complete -c chime -n "__fish_chime_needs_command" -f -a "branches" -d 'List the local branches with their state, age and distance from the default branch'
complete -c chime -n "__fish_chime_needs_command" -f -a "disk" -d 'List the build and dependency folders by their size on disk'
complete -c chime -n "__fish_chime_needs_command" -f -a "log" -d 'List your recent commits on all local branches, by day'
complete -c chime -n "__fish_chime_needs_command" -f -a "doctor" -d 'Score how healthy each project is, and print a fix for each finding'
complete -c chime -n "__fish_chime_needs_command" -f -a "trends" -d 'Show how each project\'s score has moved, from what `doctor --record` has stored'
complete -c chime -n "__fish_chime_needs_command" -f -a "dashboard" -d 'Serve a page on this machine that shows whether all is well, what was done, and what awaits you'
complete -c chime -n "__fish_chime_needs_command" -f -a "check" -d 'Run each project\'s quick gate: a check command, declared or inferred from its scripts or toolchain'
complete -c chime -n "__fish_chime_needs_command" -f -a "health" -d 'Check whether each project\'s site is up'
complete -c chime -n "__fish_chime_needs_command" -f -a "iterate" -d 'Review the work in progress: its scope, what to keep, what to change, and what to run next'
complete -c chime -n "__fish_chime_needs_command" -f -a "self-iterate" -d 'Review the work in progress: its scope, what to keep, what to change, and what to run next'
complete -c chime -n "__fish_chime_needs_command" -f -a "projects" -d 'List, find and register your projects'
complete -c chime -n "__fish_chime_needs_command" -f -a "ledger" -d 'Exchange sealed proposals and reviews as files, in the format of `cw ledger`'
complete -c chime -n "__fish_chime_needs_command" -f -a "handoff" -d 'Propose and review work on the local board'
complete -c chime -n "__fish_chime_needs_command" -f -a "memory" -d 'Keep a notebook for each project'
complete -c chime -n "__fish_chime_needs_command" -f -a "index" -d 'Index a project, and search its code by meaning'
complete -c chime -n "__fish_chime_needs_command" -f -a "wiki" -d 'Keep and search notes that are not about one project'
complete -c chime -n "__fish_chime_needs_command" -f -a "web" -d 'Read a page as Markdown, and search the web'
complete -c chime -n "__fish_chime_needs_command" -f -a "colima" -d 'Keep Colima\'s disk small'
complete -c chime -n "__fish_chime_needs_command" -f -a "chat" -d 'Talk with a model that runs chime\'s commands for you'
complete -c chime -n "__fish_chime_needs_command" -f -a "ask" -d 'Ask a model one question, which it answers by running chime\'s commands'
complete -c chime -n "__fish_chime_needs_command" -f -a "code" -d 'Have a model edit this project, with its commands in a sandbox and an undo for each turn'
complete -c chime -n "__fish_chime_needs_command" -f -a "undo" -d 'Revert the file changes of the last turn of `chime code`, or of `review apply`, in this project'
complete -c chime -n "__fish_chime_needs_command" -f -a "redo" -d 'Reapply the turn that `chime undo` reverted, unless one of its files has changed since'
complete -c chime -n "__fish_chime_needs_command" -f -a "file" -d 'Read, search and edit files with the coding agent\'s tools'
complete -c chime -n "__fish_chime_needs_command" -f -a "shell" -d 'Run a shell command in the project\'s sandbox; exit 1 if it fails'
complete -c chime -n "__fish_chime_needs_command" -f -a "shell-output" -d 'Show a background command\'s state, and its output since the last look'
complete -c chime -n "__fish_chime_needs_command" -f -a "shell-stop" -d 'End a background command and all that it started, and show its last output'
complete -c chime -n "__fish_chime_needs_command" -f -a "shell-forward" -d 'Ask the user to let their browser reach a port that a background command listens on'
complete -c chime -n "__fish_chime_needs_command" -f -a "git-branch" -d 'Make a new branch at the current commit and switch to it; no file changes'
complete -c chime -n "__fish_chime_needs_command" -f -a "commit" -d 'Commit only these paths, with git\'s hooks off; a model needs the user\'s consent'
complete -c chime -n "__fish_chime_needs_command" -f -a "todo" -d 'Show the user the list of steps for a multi-step task; send the whole list each time'
complete -c chime -n "__fish_chime_needs_command" -f -a "show-plan" -d 'In plan mode, show the user a plan; if they accept it, the mode becomes build'
complete -c chime -n "__fish_chime_needs_command" -f -a "request-network-access" -d 'Ask the user to let this session\'s commands reach some hosts'
complete -c chime -n "__fish_chime_needs_command" -f -a "skills" -d 'List and read the coding agent\'s skills'
complete -c chime -n "__fish_chime_needs_command" -f -a "hooks" -d 'List the agent\'s hooks, and trust a project\'s'
complete -c chime -n "__fish_chime_needs_command" -f -a "extensions" -d 'Add and update packages of skills, commands and hooks'
complete -c chime -n "__fish_chime_needs_command" -f -a "subagent" -d 'Delegate to subagents; each sees only its task and returns a report'
complete -c chime -n "__fish_chime_needs_command" -f -a "ask-parent" -d 'As a subagent, ask your parent one question and wait for the answer'
complete -c chime -n "__fish_chime_needs_command" -f -a "agents" -d 'List the kinds of subagent, and give one a task'
complete -c chime -n "__fish_chime_needs_command" -f -a "jobs" -d 'Watch, answer, stop and resume subagents'
complete -c chime -n "__fish_chime_needs_command" -f -a "missions" -d 'Group related jobs, with their decisions and links'
complete -c chime -n "__fish_chime_needs_command" -f -a "run" -d 'Work through the task list unattended, in private clones, and leave verified proposals'
complete -c chime -n "__fish_chime_needs_command" -f -a "briefing" -d 'Show the health of unattended work, what it did, and what awaits you; exit 1 if the health is red'
complete -c chime -n "__fish_chime_needs_command" -f -a "review" -d 'Apply, reject or retry what awaits you'
complete -c chime -n "__fish_chime_needs_command" -f -a "trust" -d 'Show and set what `chime run` may do'
complete -c chime -n "__fish_chime_needs_command" -f -a "cycles" -d 'See each cycle\'s phases, calls and cost'
complete -c chime -n "__fish_chime_needs_command" -f -a "drift" -d 'Show whether unattended work strays from its tasks, changes its ways, or repeats itself'
complete -c chime -n "__fish_chime_needs_command" -f -a "tasks" -d 'Keep the task list of `chime run`'
complete -c chime -n "__fish_chime_needs_command" -f -a "estimate" -d 'Predict the cost of the open tasks from earlier ones, without calling a model'
complete -c chime -n "__fish_chime_needs_command" -f -a "split" -d 'Tell by fixed rules whether a task is really several tasks; with --propose, a model drafts the parts'
complete -c chime -n "__fish_chime_needs_command" -f -a "escalations" -d 'See and clear the tasks that keep failing'
complete -c chime -n "__fish_chime_needs_command" -f -a "mutations" -d 'Approve or reject the lasting changes that agents suggest'
complete -c chime -n "__fish_chime_needs_command" -f -a "ontology" -d 'See and change what `chime run` uses, tries and has retired'
complete -c chime -n "__fish_chime_needs_command" -f -a "engines" -d 'Let a model reflect on unattended work, and make proposals'
complete -c chime -n "__fish_chime_needs_command" -f -a "schedule" -d 'Run `chime run` from launchd or systemd'
complete -c chime -n "__fish_chime_needs_command" -f -a "sessions" -d 'Read and remove saved conversations'
complete -c chime -n "__fish_chime_needs_command" -f -a "login" -d 'Sign in to Google through gcloud, or choose another backend as the default'
complete -c chime -n "__fish_chime_needs_command" -f -a "logout" -d 'Forget the saved login'
complete -c chime -n "__fish_chime_needs_command" -f -a "ping" -d 'Check that a backend works by making one tiny call'
complete -c chime -n "__fish_chime_needs_command" -f -a "route" -d 'Show which tier and model a message would go to, and why'
complete -c chime -n "__fish_chime_needs_command" -f -a "tiers" -d 'List each tier\'s models, with their prices'
complete -c chime -n "__fish_chime_needs_command" -f -a "cost" -d 'Show what model calls have cost, and the current rate of spending'
complete -c chime -n "__fish_chime_needs_command" -f -a "mcp" -d 'Serve chime\'s commands over MCP, and call other MCP servers'
complete -c chime -n "__fish_chime_needs_command" -f -a "peers" -d 'See how other chimes stand, and ask their models'
complete -c chime -n "__fish_chime_needs_command" -f -a "setup" -d 'Set up chime step by step: a model, your projects\' folder, web search, the index, a theme and your name'
complete -c chime -n "__fish_chime_needs_command" -f -a "self-test" -d 'Try the sandbox, undo, git, your settings and your stored data on this machine; exit 1 if a probe fails'
complete -c chime -n "__fish_chime_needs_command" -f -a "config" -d 'Show and change settings'
complete -c chime -n "__fish_chime_needs_command" -f -a "themes" -d 'List and preview the colour themes'
complete -c chime -n "__fish_chime_needs_command" -f -a "schema" -d 'Print the JSON Schema of a command\'s arguments and of its --json report'
complete -c chime -n "__fish_chime_needs_command" -f -a "tool" -d 'Call a command as a tool, the way a model does'
complete -c chime -n "__fish_chime_needs_command" -f -a "completions" -d 'Print a shell\'s completion script, which completes project names too'
complete -c chime -n "__fish_chime_needs_command" -f -a "man" -d 'Print a manual page as roff, or write them all to a folder'
complete -c chime -n "__fish_chime_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c chime -n "__fish_chime_using_subcommand status" -l sort -d 'Order the projects by this' -r -f -a "name\t''
path\t''
tag\t'The first tag'
commit\t'The newest commit first'
state\t'Those that need attention first'
fetch\t'The longest since a fetch first'"
complete -c chime -n "__fish_chime_using_subcommand status" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand status" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand status" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand status" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand status" -l peer -d 'Add the projects of a peer in `mcp list`, or just one with NAME:PROJECT; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand status" -l timeout -d 'How long a server or peer may take [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand status" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand status" -l attention -d 'List only projects with changes, stashes, commits to push or pull, a paused operation, or no git'
complete -c chime -n "__fish_chime_using_subcommand status" -l dirty -d 'List only projects with uncommitted changes'
complete -c chime -n "__fish_chime_using_subcommand status" -l fetch -d 'Run `chime fetch` first, for at most --timeout in each project'
complete -c chime -n "__fish_chime_using_subcommand status" -l dry-run -d 'With --fetch, contact no remote'
complete -c chime -n "__fish_chime_using_subcommand status" -l at-risk -d 'List only projects with work that exists nowhere else; exit 1 if any'
complete -c chime -n "__fish_chime_using_subcommand status" -l ignored -d 'With --at-risk, count ignored files too'
complete -c chime -n "__fish_chime_using_subcommand status" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand status" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand fetch" -l timeout -d 'Give up on a project\'s fetch after this long [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand fetch" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand fetch" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand fetch" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand fetch" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand fetch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand fetch" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand fetch" -l dry-run -d 'Show what would be done, as of the last fetch, and contact no remote'
complete -c chime -n "__fish_chime_using_subcommand fetch" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand fetch" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand fetch" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand pull" -l timeout -d 'Give up on a project\'s fetch after this long [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand pull" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand pull" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand pull" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand pull" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand pull" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand pull" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand pull" -l dry-run -d 'Show what would be done, as of the last fetch, and contact no remote'
complete -c chime -n "__fish_chime_using_subcommand pull" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand pull" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand pull" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand exec" -l timeout -d 'Kill the command and its child processes after this long' -r
complete -c chime -n "__fish_chime_using_subcommand exec" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand exec" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand exec" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand exec" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand exec" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand exec" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand exec" -l shell -d 'Run the command as a line for `sh`'
complete -c chime -n "__fish_chime_using_subcommand exec" -l attention -d 'Only the projects that `chime status --attention` lists'
complete -c chime -n "__fish_chime_using_subcommand exec" -l dry-run -d 'List the projects without running the command'
complete -c chime -n "__fish_chime_using_subcommand exec" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand exec" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand exec" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand branches" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand branches" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand branches" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand branches" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand branches" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand branches" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand branches" -l prune -d 'Plan to delete the merged and squashed branches that are not in use'
complete -c chime -n "__fish_chime_using_subcommand branches" -l confirm -d 'Carry out the plan of --prune'
complete -c chime -n "__fish_chime_using_subcommand branches" -l dry-run -d 'Show the plan of --prune, even with --confirm'
complete -c chime -n "__fish_chime_using_subcommand branches" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand branches" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand branches" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand disk" -l older -d 'Only folders in which nothing has changed for this long, such as 90d or 6mo' -r
complete -c chime -n "__fish_chime_using_subcommand disk" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand disk" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand disk" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand disk" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand disk" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand disk" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand disk" -l clean -d 'Plan to remove the folders that git ignores and that the toolchain makes again'
complete -c chime -n "__fish_chime_using_subcommand disk" -l confirm -d 'Carry out the plan of --clean'
complete -c chime -n "__fish_chime_using_subcommand disk" -l dry-run -d 'Show the plan of --clean, even with --confirm'
complete -c chime -n "__fish_chime_using_subcommand disk" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand disk" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand disk" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand log" -l since -d 'A time ago, such as 7d, or a date' -r
complete -c chime -n "__fish_chime_using_subcommand log" -l author -d 'Part of a name or address; `me` is your git identity, and `all` is anyone' -r
complete -c chime -n "__fish_chime_using_subcommand log" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand log" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand log" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand log" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand log" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand log" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand log" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand log" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand log" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l min-score -d 'Exit 1 if a project scores under N' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l fail-on -d 'Exit 1 on a finding of this severity or worse' -r -f -a "warn\t''
fail\t''"
complete -c chime -n "__fish_chime_using_subcommand doctor" -l baseline -d 'Exit 1 only on findings that this earlier --json report lacks' -r -F
complete -c chime -n "__fish_chime_using_subcommand doctor" -l format -d 'Format the report for code scanning or a CI summary' -r -f -a "sarif\t''
markdown\t''"
complete -c chime -n "__fish_chime_using_subcommand doctor" -l skip -d 'Do not look for this finding; repeatable' -r -f -a "git\t''
secrets\t''
secrets-history\t''
credentials\t''
operation\t''
clean-tree\t''
sync\t''
unpushed\t''
artifacts\t''
lockfile\t''
gitignore\t''
readme\t''
license\t''
check-wired\t''
staleness\t''
stash\t''
conflict-markers\t''
data-files\t''
workflow-risks\t''
large-files\t''
binaries\t''
litter\t''
tracked-ignored\t''
placeholder\t''
tests\t''
ci\t''
dependency-updates\t''"
complete -c chime -n "__fish_chime_using_subcommand doctor" -l only -d 'Look only for this finding; repeatable' -r -f -a "git\t''
secrets\t''
secrets-history\t''
credentials\t''
operation\t''
clean-tree\t''
sync\t''
unpushed\t''
artifacts\t''
lockfile\t''
gitignore\t''
readme\t''
license\t''
check-wired\t''
staleness\t''
stash\t''
conflict-markers\t''
data-files\t''
workflow-risks\t''
large-files\t''
binaries\t''
litter\t''
tracked-ignored\t''
placeholder\t''
tests\t''
ci\t''
dependency-updates\t''"
complete -c chime -n "__fish_chime_using_subcommand doctor" -l explain -d 'Explain a finding instead of examining projects' -r -f -a "git\t''
secrets\t''
secrets-history\t''
credentials\t''
operation\t''
clean-tree\t''
sync\t''
unpushed\t''
artifacts\t''
lockfile\t''
gitignore\t''
readme\t''
license\t''
check-wired\t''
staleness\t''
stash\t''
conflict-markers\t''
data-files\t''
workflow-risks\t''
large-files\t''
binaries\t''
litter\t''
tracked-ignored\t''
placeholder\t''
tests\t''
ci\t''
dependency-updates\t''"
complete -c chime -n "__fish_chime_using_subcommand doctor" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l accept -d 'Accept this finding, in the project\'s row in the registry' -r -f -a "git\t''
secrets\t''
secrets-history\t''
credentials\t''
operation\t''
clean-tree\t''
sync\t''
unpushed\t''
artifacts\t''
lockfile\t''
gitignore\t''
readme\t''
license\t''
check-wired\t''
staleness\t''
stash\t''
conflict-markers\t''
data-files\t''
workflow-risks\t''
large-files\t''
binaries\t''
litter\t''
tracked-ignored\t''
placeholder\t''
tests\t''
ci\t''
dependency-updates\t''"
complete -c chime -n "__fish_chime_using_subcommand doctor" -l reason -d 'Why the finding is accepted' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l path -d 'Accept the finding only for this file, folder or pattern' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand doctor" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l peer -d 'Add the projects of a peer in `mcp list`, or just one with NAME:PROJECT; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l timeout -d 'How long a server or peer may take [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand doctor" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand doctor" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand doctor" -l ci -d 'Skip the working-copy findings: clean-tree, sync, unpushed, operation, stash, staleness'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l history -d 'Also look for secrets in every commit'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l staged -d 'Judge only what is about to be committed, for a hook'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l strict -d 'Count notes as warnings, in the score and in --fail-on'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l no-repo-ignores -d 'Do not let a repository\'s .chime.json accept findings'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l record -d 'Store the scores, for `chime trends`'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l fix -d 'Show the fixes that neither commit nor push, and apply them with --confirm'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l confirm -d 'Apply the fixes, until none is left'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l dry-run -d 'Show the plan of --fix, even with --confirm'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l infer -d 'Let a fix run a package manager in a project that is not registered'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand doctor" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand trends" -l since -d 'Show scores since this time: a duration such as 7d, a date, or a time' -r
complete -c chime -n "__fish_chime_using_subcommand trends" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trends" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand trends" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand trends" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand trends" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trends" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand trends" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand trends" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l port -d 'The port; 0 takes any free one' -r
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l address -d 'The IP address to listen on, such as 0.0.0.0 in a container' -r
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l export -d 'Write one self-contained page with no actions and no token, and serve nothing' -r -F
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand dashboard" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l without-tls -d 'Allow an address other than loopback, although chime has no TLS to protect the token'
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l no-open -d 'Do not open the browser'
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l read-only -d 'Hide and refuse every action'
complete -c chime -n "__fish_chime_using_subcommand dashboard" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand dashboard" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand check" -s j -l jobs -d 'How many gates run at once [default: 4]' -r
complete -c chime -n "__fish_chime_using_subcommand check" -l timeout -d 'Kill a gate and its child processes after this long [default: 120s; tests 10m]' -r
complete -c chime -n "__fish_chime_using_subcommand check" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand check" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand check" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand check" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand check" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand check" -l doctor -d 'Run the registry\'s `doctor` command instead of `check`'
complete -c chime -n "__fish_chime_using_subcommand check" -l tests -d 'Run the tests instead'
complete -c chime -n "__fish_chime_using_subcommand check" -l audit -d 'Audit the dependencies instead'
complete -c chime -n "__fish_chime_using_subcommand check" -l infer -d 'Also run the gates of projects that were only discovered'
complete -c chime -n "__fish_chime_using_subcommand check" -l dry-run -d 'Show the gates without running them'
complete -c chime -n "__fish_chime_using_subcommand check" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand check" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand health" -l url -d 'Check this URL, which needs no project; repeatable' -r -f
complete -c chime -n "__fish_chime_using_subcommand health" -l expect -d 'The status that means up, instead of any 2xx' -r
complete -c chime -n "__fish_chime_using_subcommand health" -l timeout -d 'Time limit for a site to answer, with redirects [default: 8s]' -r
complete -c chime -n "__fish_chime_using_subcommand health" -l wait -d 'Retry until each site is up, for at most this long' -r
complete -c chime -n "__fish_chime_using_subcommand health" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand health" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand health" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand health" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand health" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand health" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand health" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand health" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand iterate" -l base -d 'Compare with this branch, tag or commit [default: the default branch]' -r
complete -c chime -n "__fish_chime_using_subcommand iterate" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand iterate" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand iterate" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand iterate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand iterate" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand iterate" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand iterate" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand iterate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -l base -d 'Compare with this branch, tag or commit [default: the default branch]' -r
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -l root -d 'Use the projects under DIR; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -l depth -d 'Search depth [default: 3]' -r
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -l tag -d 'Only registered projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -l all -d 'Use all registered projects (no registry: all in ~/Developer)'
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "list" -d 'List the registered projects'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "show" -d 'Show a registered project\'s details: kind, summary, mantra, remotes, URL and gates'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "path" -d 'Print a registered project\'s folder, for `cd`'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "add" -d 'Register a folder, inferring its kind, remotes, version source and gate'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "set" -d 'Change registered projects: their tags, URL, name, folder, gate or tests'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "remove" -d 'Remove a project from the registry, leaving its folder untouched'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "prune" -d 'Remove the registered projects whose folder is gone'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "scan" -d 'Find the projects under a folder, and infer each one\'s kind, remotes, version source and gate'
complete -c chime -n "__fish_chime_using_subcommand projects; and not __fish_seen_subcommand_from list show path add set remove prune scan clone" -f -a "clone" -d 'Clone the registered projects that are missing, each remote under its name'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from list" -l tag -d 'List only projects with this tag; repeat for any of several' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from list" -l names -d 'Print only names, one a line'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from path" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from path" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from path" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from path" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from add" -l name -d 'The project\'s name in the registry [default: the folder\'s name]' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from add" -l tag -d 'Tag the project, so that other commands can choose it with --tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l tag -d 'Add a tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l untag -d 'Remove a tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l url -d 'The address of the deployed site, which `chime health` checks' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l name -d 'A new name' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l path -d 'The folder that the project is now in; nothing is moved' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l check -d 'The gate, such as \'make lint\'' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l test -d 'The command that runs the tests' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from set" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from prune" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from prune" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from prune" -l dry-run -d 'Show what would be removed'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from prune" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from prune" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -l depth -d 'Folder levels to search [default: the remembered depth, or 3]' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -l tag -d 'Give every project that is found this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -l save -d 'Register the projects that were found, and remember the folder'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -l forget -d 'Stop remembering the folder; its projects stay registered'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from scan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -l tag -d 'Only projects with this tag; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -l timeout -d 'Give up on a project after this long' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -s j -l jobs -d 'How many projects to work on at once' -r
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -l all -d 'Clone every registered project, which is the default'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -l dry-run -d 'Show what would be cloned'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from clone" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "list" -d 'Verify a handoff inbox (a folder of ledger entries) and show what is pending; exit 1 if one is refused'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "show" -d 'Show one entry of the inbox with its reviews; exit 1 if the entry is refused'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "verify" -d 'Check that entries are intact (not that they are approved); exit 1 if one is refused'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "apply" -d 'Verify a proposal and print its diff for `git apply`; chime does not run git itself'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "status" -d 'Exit 0 only if the inbox verifies and someone other than the author has approved the proposal'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "propose" -d 'Print a sealed proposal, for another agent or repository to verify'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "review" -d 'Print a sealed review of a proposal, or of something outside the ledger such as a pull request'
complete -c chime -n "__fish_chime_using_subcommand ledger; and not __fish_seen_subcommand_from list show verify apply status propose review sign" -f -a "sign" -d 'Sign an intact entry with an SSH key, writing FILE.sig beside it'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -l signers -d 'Refuse an entry that is not signed by the author named in its `from`' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -l dir -l ledger-dir -d 'The inbox folder; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -l strict -d 'Refuse an entry that has keys outside the seal'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -l outbox -d 'Use ~/.chime/outbox, where `chime run` saves proposals; not needed for an id'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from show" -l dir -l ledger-dir -d 'The inbox folder; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from show" -l outbox -d 'Use ~/.chime/outbox, where `chime run` saves proposals; not needed for an id'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l file -d 'The same as FILE, for compatibility with cw' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l entry -d 'The entry as JSON text' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l kind -d 'Refuse an entry of the other kind' -r -f -a "proposal\t''
review\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l signers -d 'Refuse an entry that is not signed by the author named in its `from`' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l dir -l ledger-dir -d 'The inbox folder; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l strict -d 'Refuse an entry that has keys outside the seal'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l outbox -d 'Use ~/.chime/outbox, where `chime run` saves proposals; not needed for an id'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l file -d 'Same as FILE, for compatibility with cw' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l entry -d 'The entry as JSON text' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l signers -d 'Refuse an entry that is not signed by the author named in its `from`' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l dir -l ledger-dir -d 'The inbox folder; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l approved -d 'Also require approval by someone other than the author, as `chime ledger status` does'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l strict -d 'Refuse an entry that has keys outside the seal'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l outbox -d 'Use ~/.chime/outbox, where `chime run` saves proposals; not needed for an id'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from apply" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -l signers -d 'Refuse an entry that is not signed by the author named in its `from`' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -l dir -l ledger-dir -d 'The inbox folder; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -l strict -d 'Refuse an entry that has keys outside the seal'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -l outbox -d 'Use ~/.chime/outbox, where `chime run` saves proposals; not needed for an id'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l from -d 'The proposal\'s author [default: chime, or an MCP caller\'s name]' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l to -d 'The agent or repository that the proposal is for' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l title -d 'A one-line summary of the change' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l rationale -d 'The reason for the change' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l files -d 'The files that the change touches, separated by commas' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l diff -d 'The change, as a unified diff' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l diff-file -d 'Read the diff from this file, byte for byte; `-` reads stdin' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l out -d 'Also save the entry in DIR, as <id>.json' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from propose" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l target -d 'Same as ID, for compatibility with cw' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l verdict -d 'Same as VERDICT, for compatibility with cw' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l from -d 'The review\'s author [default: chime, or an MCP caller\'s name]' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l to -d 'The agent or repository that the review is for' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l findings -d 'Your findings, separated by commas' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l finding -d 'One finding, which may contain commas; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l out -d 'Also save the entry in DIR, as <id>.json' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from review" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from sign" -l key -d 'A private key, or a public key whose private key is in ssh-agent' -r -F
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from sign" -l dir -l ledger-dir -d 'The inbox folder; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from sign" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from sign" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from sign" -l outbox -d 'Use ~/.chime/outbox, where `chime run` saves proposals; not needed for an id'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from sign" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ledger; and __fish_seen_subcommand_from sign" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -f -a "list" -d 'List the open handoffs, which are proposals on the local board'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -f -a "show" -d 'Show a proposal with its reviews and their consensus; exit 0 whatever the consensus is'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -f -a "status" -d 'Show a proposal with its reviews, and exit 0 only while it is accepted'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -f -a "propose" -d 'Put a proposal on the local board, for other agents to review'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -f -a "review" -d 'Vote or comment on a proposal, or on something outside the board such as a pull request'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -f -a "panel" -d 'Have several models each review a proposal, and record their own verdicts on the board'
complete -c chime -n "__fish_chime_using_subcommand handoff; and not __fish_seen_subcommand_from list show status propose review panel close" -f -a "close" -d 'Close a proposal; later reviews do not reopen it'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -l to -d 'List only proposals addressed to this agent or to all' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -l open -d 'List only what is not finished'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -l all -d 'List everything, including what is finished'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -l closed -d 'Include merged, rejected and done proposals, as --all does'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from status" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from status" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l title -d 'A one-line summary of the work' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l rationale -d 'The reason for the work' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l files -d 'The files that the work touches, separated by commas' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l branch -d 'A suggested branch' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l project -d 'The proposal\'s project, as a registry name or a path' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l from -d 'The proposal\'s author; names are not authenticated [default: CHIME_AGENT, else the login name. A tool\'s caller has its own]' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l to -d 'The agent that the proposal is for' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from propose" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from review" -l from -d 'The review\'s author; names are not authenticated [default: CHIME_AGENT, else the login name. A tool\'s caller has its own]' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from review" -l comment -d 'Your findings' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from review" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from review" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from review" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from review" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l models -d 'Up to 8 models, each as MODEL, BACKEND:MODEL, BACKEND or peer:NAME' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l mission -d 'File the reviews\' jobs under this mission' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l time-limit -d 'The longest that each reviewer may work [default: 30m]' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l tier -d 'The tier of a backend that is named without a model [default: the reviewer\'s]' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l max-rounds -d 'The most times that each reviewer may call its model [default: 50]' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l max-tokens -d 'The most tokens in one reply, including its reasoning [default: 16384]' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l max-cost -d 'The whole panel\'s cost limit in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from panel" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from close" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from close" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from close" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand handoff; and __fish_seen_subcommand_from close" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -f -a "show" -d 'Show a project\'s notebook, and the repository\'s own PROJECT_MEMORY.md if it has one'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -f -a "list" -d 'Show a project\'s notebook, and the repository\'s own PROJECT_MEMORY.md if it has one'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -f -a "add" -d 'Add a note to a project\'s notebook, to remember it in later sessions'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -f -a "note" -d 'Add a note to a project\'s notebook, to remember it in later sessions'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -f -a "remove" -d 'Remove a note from a project\'s notebook; exit 1 if none matches'
complete -c chime -n "__fish_chime_using_subcommand memory; and not __fish_seen_subcommand_from show list add note remove search" -f -a "search" -d 'Search all notebooks for notes that have every given word; exit 1 if none does'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from show" -l project -d 'The same as PROJECT' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from list" -l project -d 'The same as PROJECT' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from add" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from add" -l section -d 'The section: Verified Facts, Failed Attempts, Last Session or Next Run' -r -f -a "facts\t''
failed\t''
last\t''
next\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from note" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from note" -l section -d 'The section: Verified Facts, Failed Attempts, Last Session or Next Run' -r -f -a "facts\t''
failed\t''
last\t''
next\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from note" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from note" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from note" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from note" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from remove" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from search" -l project -d 'Search only this project\'s notebook, given by registry name or path' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from search" -l limit -d 'Show only the best N hits [default: all]' -r
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from search" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from search" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "search" -d 'Find code by meaning or name; exit 1 if nothing matches'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "build" -d 'Index this project, with a vector for each chunk'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "update" -d 'Index and embed what has changed, and resume embedding if it was paused'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "status" -d 'Show what the index holds, and what was left out and why'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "estimate" -d 'Estimate the tokens and cost of embedding the chunks that have no vector, without sending anything'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "tags" -d 'List the tags that `.index_tag` files give to folders'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "watch" -d 'Keep the index fresh until Ctrl-C, and print a line for each change'
complete -c chime -n "__fish_chime_using_subcommand index; and not __fish_seen_subcommand_from search build update status estimate tags watch clear" -f -a "clear" -d 'Remove this project\'s index, with its vectors and your consent to a remote provider'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l limit -d 'Show at most N hits [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l path -d 'Limit to this folder, file or glob, from the project root' -r -F
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l include-tag -d 'Limit to folders with any of these tags' -r
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l exclude-tag -d 'Skip folders with these tags' -r
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l ranking -d 'The ranking method' -r -f -a "both\t''
keywords\t''
vectors\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l embeddings -d 'The embeddings provider [default: the one last used, or else builtin]' -r -f -a "builtin\t'all-MiniLM-L6-v2, in process'
voyage\t'Voyage AI, with VOYAGE_API_KEY'
openrouter\t'OpenRouter, with OPENROUTER_API_KEY'
local\t'An OpenAI-compatible server on this machine, by default Ollama'
custom\t'Any OpenAI-compatible server: set index.endpoint and index.model'
none\t'Keywords only'"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l all -d 'Search every indexed project'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -l embeddings -d 'The embeddings provider [default: the one last used, or else builtin]' -r -f -a "builtin\t'all-MiniLM-L6-v2, in process'
voyage\t'Voyage AI, with VOYAGE_API_KEY'
openrouter\t'OpenRouter, with OPENROUTER_API_KEY'
local\t'An OpenAI-compatible server on this machine, by default Ollama'
custom\t'Any OpenAI-compatible server: set index.endpoint and index.model'
none\t'Keywords only'"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -l max-cost -d 'The spending limit in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -l confirm -d 'Agree to send this project\'s code to the remote provider, in this and later runs'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from build" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -l embeddings -d 'The embeddings provider [default: the one last used, or else builtin]' -r -f -a "builtin\t'all-MiniLM-L6-v2, in process'
voyage\t'Voyage AI, with VOYAGE_API_KEY'
openrouter\t'OpenRouter, with OPENROUTER_API_KEY'
local\t'An OpenAI-compatible server on this machine, by default Ollama'
custom\t'Any OpenAI-compatible server: set index.endpoint and index.model'
none\t'Keywords only'"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -l max-cost -d 'The spending limit in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -l confirm -d 'Agree to send this project\'s code to the remote provider, in this and later runs'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from update" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from status" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from status" -l embeddings -d 'The embeddings provider [default: the one last used, or else builtin]' -r -f -a "builtin\t'all-MiniLM-L6-v2, in process'
voyage\t'Voyage AI, with VOYAGE_API_KEY'
openrouter\t'OpenRouter, with OPENROUTER_API_KEY'
local\t'An OpenAI-compatible server on this machine, by default Ollama'
custom\t'Any OpenAI-compatible server: set index.endpoint and index.model'
none\t'Keywords only'"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from status" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from status" -l paths -d 'List every path that is left out'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from status" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from estimate" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from estimate" -l embeddings -d 'The embeddings provider [default: the one last used, or else builtin]' -r -f -a "builtin\t'all-MiniLM-L6-v2, in process'
voyage\t'Voyage AI, with VOYAGE_API_KEY'
openrouter\t'OpenRouter, with OPENROUTER_API_KEY'
local\t'An OpenAI-compatible server on this machine, by default Ollama'
custom\t'Any OpenAI-compatible server: set index.endpoint and index.model'
none\t'Keywords only'"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from estimate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from estimate" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from estimate" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from estimate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from tags" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from tags" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from tags" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from tags" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from tags" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -l embeddings -d 'The embeddings provider [default: the one last used, or else builtin]' -r -f -a "builtin\t'all-MiniLM-L6-v2, in process'
voyage\t'Voyage AI, with VOYAGE_API_KEY'
openrouter\t'OpenRouter, with OPENROUTER_API_KEY'
local\t'An OpenAI-compatible server on this machine, by default Ollama'
custom\t'Any OpenAI-compatible server: set index.endpoint and index.model'
none\t'Keywords only'"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -l max-cost -d 'The spending limit in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -l confirm -d 'Agree to send this project\'s code to the remote provider, in this and later runs'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from watch" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from clear" -l project -d 'A registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from clear" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from clear" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from clear" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand index; and __fish_seen_subcommand_from clear" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -f -a "list" -d 'List the wiki\'s pages'
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -f -a "show" -d 'Print a wiki page'
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -f -a "add" -d 'Write a wiki page'
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -f -a "remove" -d 'Move a page to the wiki\'s .trash'
complete -c chime -n "__fish_chime_using_subcommand wiki; and not __fish_seen_subcommand_from list show add remove search" -f -a "search" -d 'Search the user\'s wiki and notebooks, best match first; exit 1 if nothing matches'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from add" -l append -d 'If the page exists, add the text at its end'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from add" -l replace -d 'If the page exists, replace it and move the old version to the wiki\'s .trash'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from search" -l limit -d 'Show at most N hits [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from search" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from search" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand web; and not __fish_seen_subcommand_from fetch search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand web; and not __fish_seen_subcommand_from fetch search" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand web; and not __fish_seen_subcommand_from fetch search" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand web; and not __fish_seen_subcommand_from fetch search" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand web; and not __fish_seen_subcommand_from fetch search" -f -a "fetch" -d 'Read a web page as Markdown, or a PDF as text, about 24 KB at a time'
complete -c chime -n "__fish_chime_using_subcommand web; and not __fish_seen_subcommand_from fetch search" -f -a "search" -d 'Search the web, if the wiki has no answer; exit 1 if nothing is found'
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from fetch" -l page -d 'The part of a long text to show, counted from 1' -r
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from fetch" -l timeout -d 'The time limit for the whole fetch, including redirects [default: 30s]' -r
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from fetch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from fetch" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from fetch" -l whole -d 'Show the whole text at once'
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from fetch" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from fetch" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from search" -l limit -d 'Show at most N hits, up to 20' -r
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from search" -l backend -d 'Use only this search provider' -r -f -a "brave\t''
tavily\t''
exa\t''
searxng\t''"
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from search" -l timeout -d 'The time limit for each search provider [default: 30s]' -r
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from search" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from search" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand web; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -f -a "status" -d 'Show how large Colima\'s disk is, what fills it, and what could be reclaimed'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -f -a "preview" -d 'Show what `colima clean`, or with --deep `colima compact`, would do'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -f -a "clean" -d 'Give Colima\'s unused disk space back to the host, with no downtime'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -f -a "compact" -d 'Shrink Colima\'s disk as far as possible, restarting the VM only if cleaning is not enough'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -f -a "recover" -d 'Finish or undo an interrupted compaction'
complete -c chime -n "__fish_chime_using_subcommand colima; and not __fish_seen_subcommand_from status preview clean compact recover schedule" -f -a "schedule" -d 'Run `colima clean` from launchd or systemd'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from status" -l fail-above -d 'Exit 1 if the disk takes more than this size on the host, such as 40G' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from status" -s p -l profile -d 'The Colima profile to act on [default: $COLIMA_PROFILE, or else default]' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from status" -l timeout -d 'The time limit for each program that chime runs' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from status" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from status" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -l disk -d 'Preview `compact --disk FILE`' -r -F
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -s p -l profile -d 'The Colima profile to act on [default: $COLIMA_PROFILE, or else default]' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -l timeout -d 'The time limit for each program that chime runs' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -l deep -d 'Preview `compact`, including the downtime, the free space needed and any blockers'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -l unused-images -d 'Preview `compact --unused-images`'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from preview" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from clean" -s p -l profile -d 'The Colima profile to act on [default: $COLIMA_PROFILE, or else default]' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from clean" -l timeout -d 'The time limit for each program that chime runs' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from clean" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from clean" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from clean" -l dry-run -d 'Only show the plan, as `colima preview` does'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from clean" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from clean" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -l disk -d 'Copy, compare and swap this disk image of a stopped VM, and do nothing else; Colima is not needed' -r -F
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -s p -l profile -d 'The Colima profile to act on [default: $COLIMA_PROFILE, or else default]' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -l timeout -d 'The time limit for each program that chime runs' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -l confirm -d 'Carry out the plan instead of only printing it'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -l unused-images -d 'Also remove the tagged images that no container uses, which may exist nowhere else'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -l dry-run -d 'Only show the plan, as `colima preview --deep` does, and exit 0'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from compact" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from recover" -s p -l profile -d 'The Colima profile to act on [default: $COLIMA_PROFILE, or else default]' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from recover" -l timeout -d 'The time limit for each program that chime runs' -r
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from recover" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from recover" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from recover" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from recover" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule" -f -a "show" -d 'Print the scheduled job that runs `colima clean`'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule" -f -a "install" -d 'Schedule `colima clean` with launchd or systemd, daily at 03:00 by default'
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule" -f -a "remove" -d 'Stop running `colima clean` on a schedule'
complete -c chime -n "__fish_chime_using_subcommand chat" -l resume -d 'Resume the session with this id, or pick one of this folder\'s' -r
complete -c chime -n "__fish_chime_using_subcommand chat" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand chat" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand chat" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand chat" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand chat" -l max-rounds -d 'The most model calls that one turn may make [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand chat" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand chat" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand chat" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand chat" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand chat" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand chat" -s c -l continue -d 'Continue the latest session that was started in this folder'
complete -c chime -n "__fish_chime_using_subcommand chat" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand chat" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ask" -l attach -d 'Show this PNG, JPEG, GIF or WebP image to the model; repeat it for more' -r -F
complete -c chime -n "__fish_chime_using_subcommand ask" -l resume -d 'Resume the session with this id, or pick one of this folder\'s' -r
complete -c chime -n "__fish_chime_using_subcommand ask" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand ask" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand ask" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand ask" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand ask" -l max-rounds -d 'The most model calls that one turn may make [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand ask" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand ask" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand ask" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand ask" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ask" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ask" -l stdin -d 'Append stdin to the text'
complete -c chime -n "__fish_chime_using_subcommand ask" -l events -d 'Print each event as a line of JSON as it happens, and the report as the last line'
complete -c chime -n "__fish_chime_using_subcommand ask" -s c -l continue -d 'Continue the latest session that was started in this folder'
complete -c chime -n "__fish_chime_using_subcommand ask" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ask" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand code" -l mission -d 'Record the jobs of any subagents under this mission' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l attach -d 'Show this PNG, JPEG, GIF or WebP image to the model; repeat it for more' -r -F
complete -c chime -n "__fish_chime_using_subcommand code" -l resume -d 'Resume the session with this id, or pick one of this folder\'s' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand code" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand code" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l mode -d 'Set what may run without asking' -r -f -a "build\t'Edit the project freely, and run commands in a sandbox'
plan\t'Keep the project read-only'
ask\t'Ask before each edit and each command'
yolo\t'Ask nothing, and use no sandbox'"
complete -c chime -n "__fish_chime_using_subcommand code" -l allow-host -d 'Let commands reach this host, such as crates.io or \'*.npmjs.org\'; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l allow-path -d 'Allow reading and writing this path outside the project; repeatable' -r -F
complete -c chime -n "__fish_chime_using_subcommand code" -l max-rounds -d 'The most model calls that one turn may make [default: 50]' -r
complete -c chime -n "__fish_chime_using_subcommand code" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand code" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand code" -l stdin -d 'Append stdin to the task'
complete -c chime -n "__fish_chime_using_subcommand code" -s i -l interactive -d 'Stay open after the task, as a conversation'
complete -c chime -n "__fish_chime_using_subcommand code" -l events -d 'Print each event as a line of JSON as it happens, and the report as the last line'
complete -c chime -n "__fish_chime_using_subcommand code" -l verify -d 'Run the project\'s gate and tests after the edits, and send a failure back to the model; exit 1 if it still fails'
complete -c chime -n "__fish_chime_using_subcommand code" -s c -l continue -d 'Continue the latest session that was started in this folder'
complete -c chime -n "__fish_chime_using_subcommand code" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand code" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand undo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand undo" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand undo" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand undo" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand redo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand redo" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand redo" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand redo" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -f -a "read" -d 'Show a text file, with each line\'s anchor for editing, or look at an image'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -f -a "write" -d 'Create a file and its folders, or overwrite a file that has been read'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -f -a "replace" -d 'Replace the whole lines from one anchor to another, or one piece of old text; empty text deletes'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -f -a "insert" -d 'Add lines before or after an anchor'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -f -a "undo" -d 'Revert the last write, replace or insert in a file; exit 1 if the file has changed since'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -f -a "find" -d 'Find files by name, skipping ignored ones; exit 1 if none matches'
complete -c chime -n "__fish_chime_using_subcommand file; and not __fish_seen_subcommand_from read write replace insert undo find grep" -f -a "grep" -d 'Search files, skipping ignored ones, and show anchored lines; exit 1 if none matches'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from read" -l offset -d 'The first line to show, from 1' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from read" -l limit -d 'Show at most N lines' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from read" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from read" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from read" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from read" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from write" -l text -d 'The new text, without anchors' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from write" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from write" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from write" -l stdin -d 'Read the text from stdin'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from write" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from write" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -l start -d 'The first line\'s anchor, such as 12:a3f9' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -l end -d 'The last line\'s anchor [default: start]' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -l old-text -d 'Instead of anchors: exact text that occurs once' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -l text -d 'The new text, without anchors' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -l stdin -d 'Read the text from stdin'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from replace" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -l before -d 'Insert above this line' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -l after -d 'Insert below this line' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -l text -d 'The new text, without anchors' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -l stdin -d 'Read the text from stdin'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from insert" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from undo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from undo" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from undo" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from undo" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from find" -l limit -d 'List at most N files' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from find" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from find" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from find" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from find" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -s g -l glob -d 'A file filter, such as \'*.rs\' or \'!tests/**\'' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -l context -d 'Show N lines around each match' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -l limit -d 'Show at most N matches' -r
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -s i -l ignore-case -d 'Ignore case'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -s F -l fixed-strings -d 'Match the pattern literally'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand file; and __fish_seen_subcommand_from grep" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand shell" -l timeout -d 'The time limit, in seconds or such as 10m [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand shell" -l mode -d 'Set what may run without asking' -r -f -a "build\t'Edit the project freely, and run commands in a sandbox'
plan\t'Keep the project read-only'
ask\t'Ask before each edit and each command'
yolo\t'Ask nothing, and use no sandbox'"
complete -c chime -n "__fish_chime_using_subcommand shell" -l allow-host -d 'Let commands reach this host, such as crates.io or \'*.npmjs.org\'; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand shell" -l allow-path -d 'Allow reading and writing this path outside the project; repeatable' -r -F
complete -c chime -n "__fish_chime_using_subcommand shell" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand shell" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand shell" -l background -d 'Keep it running with no time limit, as for a server, whose ports later commands reach'
complete -c chime -n "__fish_chime_using_subcommand shell" -l outside -d 'Ask the person to run it outside the sandbox, if it cannot work inside'
complete -c chime -n "__fish_chime_using_subcommand shell" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand shell" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand shell-output" -l wait -d 'Wait up to this long for new output or for its end, in seconds or such as 2m; at most 10m' -r
complete -c chime -n "__fish_chime_using_subcommand shell-output" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand shell-output" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand shell-output" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand shell-output" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand shell-stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand shell-stop" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand shell-stop" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand shell-stop" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand shell-forward" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand shell-forward" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand shell-forward" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand shell-forward" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand git-branch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand git-branch" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand git-branch" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand git-branch" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand commit" -s m -l message -d 'The commit message' -r
complete -c chime -n "__fish_chime_using_subcommand commit" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand commit" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand commit" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand commit" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand todo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand todo" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand todo" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand todo" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand show-plan" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand show-plan" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand show-plan" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand show-plan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand request-network-access" -l reason -d 'The reason for access' -r
complete -c chime -n "__fish_chime_using_subcommand request-network-access" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand request-network-access" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand request-network-access" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand request-network-access" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand skills; and not __fish_seen_subcommand_from list show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand skills; and not __fish_seen_subcommand_from list show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand skills; and not __fish_seen_subcommand_from list show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand skills; and not __fish_seen_subcommand_from list show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand skills; and not __fish_seen_subcommand_from list show" -f -a "list" -d 'List the project\'s skills, your own and those of your packages; exit 3 if a skill\'s file is invalid'
complete -c chime -n "__fish_chime_using_subcommand skills; and not __fish_seen_subcommand_from list show" -f -a "show" -d 'Show a skill\'s instructions, and the folder that holds its other files'
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand hooks; and not __fish_seen_subcommand_from list trust" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand hooks; and not __fish_seen_subcommand_from list trust" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand hooks; and not __fish_seen_subcommand_from list trust" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand hooks; and not __fish_seen_subcommand_from list trust" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand hooks; and not __fish_seen_subcommand_from list trust" -f -a "list" -d 'List your hooks, your packages\' and this project\'s; exit 3 if a hook\'s file is invalid'
complete -c chime -n "__fish_chime_using_subcommand hooks; and not __fish_seen_subcommand_from list trust" -f -a "trust" -d 'Let this project\'s hooks run, for as long as their text stays as it is'
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from trust" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from trust" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from trust" -l revoke -d 'Take the trust back'
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from trust" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand hooks; and __fish_seen_subcommand_from trust" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -f -a "list" -d 'List the installed packages, with what each holds and runs'
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -f -a "add" -d 'Install a package of skills, commands, agents, themes, hooks and MCP servers'
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -f -a "update" -d 'Fetch packages again, and pin each to its latest commit'
complete -c chime -n "__fish_chime_using_subcommand extensions; and not __fish_seen_subcommand_from list add update remove" -f -a "remove" -d 'Remove chime\'s copy of a package; its source is left alone'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -l ref -d 'Take this branch, tag or commit [default: the default branch]' -r
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -l path -d 'Take this folder of the source, for a repository with several packages' -r
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -l name -d 'The package\'s name [default: that of its folder]' -r
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -l confirm -d 'Agree to what the package runs'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from update" -l ref -d 'Follow this branch, tag or commit from now on' -r
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from update" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from update" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from update" -l confirm -d 'Agree to what the new versions run'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from update" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from update" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand subagent" -l tasks -d 'Up to 8, in parallel' -r
complete -c chime -n "__fish_chime_using_subcommand subagent" -l chain -d 'Up to 8, in order; each gets the previous report, at {previous} or its end' -r
complete -c chime -n "__fish_chime_using_subcommand subagent" -l mission -d 'File the jobs under this mission' -r
complete -c chime -n "__fish_chime_using_subcommand subagent" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand subagent" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand subagent" -l isolate -d 'Edit in a copy even if only one subagent runs'
complete -c chime -n "__fish_chime_using_subcommand subagent" -l background -d 'Return at once, and be told when a job ends'
complete -c chime -n "__fish_chime_using_subcommand subagent" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand subagent" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ask-parent" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ask-parent" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ask-parent" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ask-parent" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand agents; and not __fish_seen_subcommand_from list show run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand agents; and not __fish_seen_subcommand_from list show run" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand agents; and not __fish_seen_subcommand_from list show run" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand agents; and not __fish_seen_subcommand_from list show run" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand agents; and not __fish_seen_subcommand_from list show run" -f -a "list" -d 'List the project\'s agents, your own and the built-in ones; exit 3 if an agent file is invalid'
complete -c chime -n "__fish_chime_using_subcommand agents; and not __fish_seen_subcommand_from list show run" -f -a "show" -d 'Show an agent\'s rights, model and prompt'
complete -c chime -n "__fish_chime_using_subcommand agents; and not __fish_seen_subcommand_from list show run" -f -a "run" -d 'Give one agent a task, as a job that can be watched, steered and resumed'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l mission -d 'File the job under this mission' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l time-limit -d 'The longest that the job may work [default: 30m]' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l mode -d 'Set what may run without asking' -r -f -a "build\t'Edit the project freely, and run commands in a sandbox'
plan\t'Keep the project read-only'
ask\t'Ask before each edit and each command'
yolo\t'Ask nothing, and use no sandbox'"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l allow-host -d 'Let commands reach this host, such as crates.io or \'*.npmjs.org\'; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l allow-path -d 'Allow reading and writing this path outside the project; repeatable' -r -F
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l max-rounds -d 'The most times that the agent may call the model [default: 50]' -r
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l stdin -d 'Append stdin to the task'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l background -d 'Print the job\'s id and return at once. An agent that edits files then works in a copy, and `chime jobs apply` applies its changes'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l isolate -d 'Run an agent that edits files in a private copy, and apply its changes only when it is done'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "list" -d 'List the latest 20 jobs, and any older job that is running, is waiting, was killed or has a patch to apply'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "show" -d 'Show a job: its task, state, cost and report, and what it is waiting for'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "wait" -d 'Wait for a job, print its report, and exit with its code'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "steer" -d 'Send a running job a message, which it reads after its current tool calls'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "reply" -d 'Answer a job that is waiting, so that it continues'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "stop" -d 'Stop a job, its commands and its own subagents; its work is kept, and it can be resumed'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "resume" -d 'Continue a job that was interrupted, was stopped or failed; with a message, also one that is done'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "apply" -d 'Apply the changes in a job\'s copy to the project, as a step that `chime undo` can revert'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "discard" -d 'Delete a job\'s copy without applying its changes; `jobs show --diff` still prints the patch'
complete -c chime -n "__fish_chime_using_subcommand jobs; and not __fish_seen_subcommand_from list show wait steer reply stop resume apply discard remove" -f -a "remove" -d 'Delete a job\'s copy without applying its changes; `jobs show --diff` still prints the patch'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from list" -l mission -d 'List every job of this mission, including finished ones' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from list" -l open -d 'List only what is not finished'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from list" -l all -d 'List everything, including what is finished'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from show" -l transcript -d 'Include everything that the job has said and run so far'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from show" -l diff -d 'Print only the changes in the job\'s copy, in the form that `git apply` takes'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from wait" -l timeout -d 'Stop waiting after this long; the job keeps running' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from wait" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from wait" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from wait" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from steer" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from steer" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from steer" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from steer" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from reply" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from reply" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from reply" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from reply" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from stop" -l timeout -d 'How long to wait for the job to end' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from stop" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from stop" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from stop" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l time-limit -d 'How much longer the job may work [default: as before]' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l effort -d 'How hard the model thinks before it answers [default: as before]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l max-rounds -d 'How many more times the job may call the model [default: as before]' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l max-tokens -d 'The most tokens in one reply, including its reasoning [default: as before]' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l max-cost -d 'The job\'s total cost limit in US dollars, or off [default: as before]' -r
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l background -d 'Run in the background and return at once, even if the job ran in the foreground before'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from resume" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from apply" -l except -d 'Skip this file, for example after merging it by hand; relative to the project\'s root, and repeatable' -r -F
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from apply" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from apply" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from apply" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from apply" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from discard" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from discard" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from discard" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from discard" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand jobs; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -f -a "list" -d 'List the missions, including closed ones, with their state and cost'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -f -a "show" -d 'Show a mission: its objective, jobs, decisions, links, state and cost'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -f -a "add" -d 'Create a mission, which records a piece of work and groups its jobs; this starts no job'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -f -a "note" -d 'Record a decision on a mission; replies to its jobs are recorded automatically'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -f -a "link" -d 'Link a pull request or a CI run to a mission, or update the result of an existing link'
complete -c chime -n "__fish_chime_using_subcommand missions; and not __fish_seen_subcommand_from list show add note link close" -f -a "close" -d 'Close a mission, so that no more jobs run under it; fails while one of its jobs is running'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from list" -l open -d 'List only what is not finished'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from list" -l all -d 'List everything, including what is finished'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from note" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from note" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from note" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from note" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from link" -l kind -d 'The kind of link [default: guessed from the URL]' -r -f -a "pull-request\t''
ci\t''
other\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from link" -l result -d 'The result to record, such as passed, failed or merged' -r
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from link" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from link" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from link" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from link" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from close" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from close" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from close" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand missions; and __fish_seen_subcommand_from close" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand run" -l project -d 'The project to change: a registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand run" -l cycles -d 'The number of cycles to run [default: 1, or unlimited with --every]' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l every -d 'Start a cycle at this interval' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l time-limit -d 'The longest that one cycle may work on tasks [default: 2h]' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand run" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l tier -d 'The lowest tier at which to start a task' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand run" -l max-rounds -d 'The most model calls in a task\'s first attempt [default: 50]' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l max-cost -d 'The most that one cycle may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand run" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand run" -l research -d 'Make it a research task, which writes a wiki note and changes no project'
complete -c chime -n "__fish_chime_using_subcommand run" -l dry-run -d 'Show what a cycle would work on, and change nothing'
complete -c chime -n "__fish_chime_using_subcommand run" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand briefing" -l since -d 'Show results since this time: a duration such as 7d, a date, or a time' -r
complete -c chime -n "__fish_chime_using_subcommand briefing" -l signal -d 'Leave out the other signals, and judge the health by this one; repeatable' -r -f -a "cost-rate\t''
hot-tasks\t''
queue-age\t''
failures\t''
heartbeat\t''
drift\t''
trust\t''
ontology\t''
fragmentation\t''"
complete -c chime -n "__fish_chime_using_subcommand briefing" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand briefing" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand briefing" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand briefing" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -f -a "each" -d 'Step through what awaits you, with one key for each; without a terminal, list it'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -f -a "list" -d 'List the patches, mutations, questions, denied hosts and parked tasks that await you'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -f -a "show" -d 'Show a patch with its tests, witnesses, warnings, cost and diff, or any other item'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -f -a "apply" -d 'Verify a patch\'s seal, apply it to the working tree, and close its proposal'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -f -a "reject" -d 'Turn down a patch or a mutation, or take a question, a denied host or a parked task off the list'
complete -c chime -n "__fish_chime_using_subcommand review; and not __fish_seen_subcommand_from each list show apply reject retry" -f -a "retry" -d 'Reject a patch and reopen its task, or answer a question or a parked task; the next attempt gets your comment'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from each" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from each" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from each" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from each" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from show" -l diff -d 'Print only the patch, for `git apply`'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from apply" -l branch -d 'Commit the patch to a new branch, and leave the working tree alone [default name: chime/ID]' -r
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from apply" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from apply" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from apply" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from apply" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from reject" -l comment -d 'The reason for rejecting a patch, which is kept in its sealed review; `-` reads it from stdin' -r
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from reject" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from reject" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from reject" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from reject" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from retry" -l comment -d 'What the next attempt should do differently; `-` reads it from stdin' -r
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from retry" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from retry" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from retry" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand review; and __fish_seen_subcommand_from retry" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -f -a "show" -d 'Show what `chime run` may do, and whether its record supports more'
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -f -a "set" -d 'Set a level of trust, whatever the record says. From then on, chime may lower it'
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -f -a "promote" -d 'Raise a level by one if the record supports that, and exit 1 if it does not'
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -f -a "lock" -d 'Set T0, so that no task starts. Without --project, this locks every project'
complete -c chime -n "__fish_chime_using_subcommand trust; and not __fish_seen_subcommand_from show set promote lock journal" -f -a "journal" -d 'List every change of a level, with who made it and why'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from show" -l project -d 'A registry name or a path [default: the level for projects without their own, and for research]' -r
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from set" -l project -d 'A registry name or a path [default: the level for projects without their own, and for research]' -r
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from set" -l reason -d 'The cause to write in the journal' -r
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from set" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from set" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from set" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from set" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from promote" -l project -d 'A registry name or a path [default: the level for projects without their own, and for research]' -r
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from promote" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from promote" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from promote" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from promote" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from lock" -l project -d 'A registry name or a path [default: all, including those with a level of their own]' -r
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from lock" -l reason -d 'The cause to write in the journal' -r
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from lock" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from lock" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from lock" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from lock" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from journal" -l project -d 'Show only the changes of this project, and those of the default' -r
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from journal" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from journal" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from journal" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand trust; and __fish_seen_subcommand_from journal" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -f -a "list" -d 'List the latest cycles with their time, calls and cost, and say what is running now'
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -f -a "show" -d 'Show a cycle\'s phases, and each attempt with the latency and fan-out of its rounds'
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -f -a "stats" -d 'Total the latest 300 results: the patches that were applied, the calls of each model, and the cost of each fan-out'
complete -c chime -n "__fish_chime_using_subcommand cycles; and not __fish_seen_subcommand_from list show stats chronicle" -f -a "chronicle" -d 'Show the latest sections of the chronicle, the log of what the cycles and the engines did'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from list" -l limit -d 'Show at most N cycles' -r
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from stats" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from stats" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from stats" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from stats" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from chronicle" -l limit -d 'Show at most N sections' -r
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from chronicle" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from chronicle" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from chronicle" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand cycles; and __fish_seen_subcommand_from chronicle" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand drift" -l limit -d 'Show at most N cycles' -r
complete -c chime -n "__fish_chime_using_subcommand drift" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand drift" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand drift" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand drift" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -f -a "list" -d 'List the tasks in INBOX.md, including ticked ones'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -f -a "show" -d 'Show a task with all its attempts and its latest result'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -f -a "add" -d 'Add a task to the list that `chime run` works through'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -f -a "done" -d 'Tick a task, so that no cycle works on it'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -f -a "remove" -d 'Remove a task from the list, with the lines that are indented under it'
complete -c chime -n "__fish_chime_using_subcommand tasks; and not __fish_seen_subcommand_from list show add done remove import" -f -a "import" -d 'Add tasks from the doctor\'s findings or the board\'s proposals'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from list" -l open -d 'List only what is not finished'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from list" -l all -d 'List everything, including what is finished'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from add" -l project -d 'The project to change: a registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from add" -l tier -d 'The lowest tier at which to start [default: chosen from the task\'s words]' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from add" -l research -d 'Make it a research task, which writes a wiki note and changes no project'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from done" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from done" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from done" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from done" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import" -f -a "doctor" -d 'Queue a task for each of the doctor\'s readme, gitignore and ci findings, unless it was queued before'
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import" -f -a "handoff" -d 'Queue each accepted proposal on the board that names a project, unless it was queued before or `chime run` made it'
complete -c chime -n "__fish_chime_using_subcommand estimate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand estimate" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand estimate" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand estimate" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand split" -l project -d 'The project to change: a registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand split" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand split" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand split" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand split" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand split" -l max-rounds -d 'The most model calls that one turn may make [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand split" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand split" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand split" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand split" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand split" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand split" -l propose -d 'Have a model draft two to six independent parts, and queue them for `chime mutations approve`'
complete -c chime -n "__fish_chime_using_subcommand split" -l research -d 'Make it a research task, which writes a wiki note and changes no project'
complete -c chime -n "__fish_chime_using_subcommand split" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand split" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand escalations; and not __fish_seen_subcommand_from list summary clear" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand escalations; and not __fish_seen_subcommand_from list summary clear" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand escalations; and not __fish_seen_subcommand_from list summary clear" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand escalations; and not __fish_seen_subcommand_from list summary clear" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand escalations; and not __fish_seen_subcommand_from list summary clear" -f -a "list" -d 'List the open tasks that have failed; a task is hot after two failures, and parked after three or at its cap'
complete -c chime -n "__fish_chime_using_subcommand escalations; and not __fish_seen_subcommand_from list summary clear" -f -a "summary" -d 'Count the attempts by tier, and the failures by kind'
complete -c chime -n "__fish_chime_using_subcommand escalations; and not __fish_seen_subcommand_from list summary clear" -f -a "clear" -d 'Reset tasks, so that their failures and their spending so far stop counting'
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from summary" -l since -d 'Count only attempts since this time: a duration such as 7d, a date, or a time [default: all]' -r
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from summary" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from summary" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from summary" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from summary" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from clear" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from clear" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from clear" -l all -d 'Clear every task that `escalations list` shows'
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from clear" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand escalations; and __fish_seen_subcommand_from clear" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -f -a "list" -d 'List the suggested tasks, settings, skills, plans and notes that await a decision'
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -f -a "show" -d 'Show everything that approving a mutation would do'
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -f -a "propose" -d 'Suggest a further task, or a change of a setting; nothing happens until the user approves it'
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -f -a "approve" -d 'Approve a mutation, which makes the change that `mutations show` describes'
complete -c chime -n "__fish_chime_using_subcommand mutations; and not __fish_seen_subcommand_from list show propose approve reject" -f -a "reject" -d 'Reject a mutation without applying it'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from list" -l open -d 'List only what is not finished'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from list" -l all -d 'List everything, including what is finished'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -l project -d 'The project to change: a registry name or a path [default: the repository around the current folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -l setting -d 'The key of a setting to change instead of suggesting a task, such as network.allow' -r
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -l value -d 'The setting\'s complete new value' -r
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -l reason -d 'The reason for the suggestion' -r
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -l research -d 'Make it a research task, which writes a wiki note and changes no project'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from propose" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from approve" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from approve" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from approve" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from approve" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from reject" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from reject" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from reject" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mutations; and __fish_seen_subcommand_from reject" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -f -a "list" -d 'List the skills, agents, MCP tools and versions of the plan, each with its state'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -f -a "show" -d 'Show an entity with its moves, its latest uses, and how tasks went with it and without it'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -f -a "move" -d 'Move an entity one step on, from a live state to deprecated, or from deprecated or archived back to experimental'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -f -a "audit" -d 'Find trials that have stalled, what no task uses, and entities whose file is gone; exit 1 if there is any'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -f -a "graph" -d 'Show what each entity was learned from, is used by, and replaces'
complete -c chime -n "__fish_chime_using_subcommand ontology; and not __fish_seen_subcommand_from list show move audit graph learn" -f -a "learn" -d 'Draft a skill for like tasks that keep going wrong alike, try its examples in the sandbox, and queue it for you'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from list" -l kind -d 'List only this kind' -r -f -a "skill\t''
agent\t''
mcp-tool\t''
plan\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from list" -l state -d 'List only this state' -r -f -a "new\t''
experimental\t''
candidate\t''
stable\t''
deprecated\t''
archived\t''
killed\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from list" -l no-update -d 'Read what is recorded, and enter nothing that is newly installed'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from move" -l reason -d 'The reason, for the record' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from move" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from move" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from move" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from move" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from audit" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from audit" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from audit" -l no-update -d 'Read what is recorded, and enter nothing that is newly installed'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from audit" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from audit" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from graph" -l depth -d 'The most relations to follow from that entity' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from graph" -l format -d 'Print the graph for a viewer or a graph database' -r -f -a "dot\t''
mermaid\t''
graphml\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from graph" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from graph" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from graph" -l no-update -d 'Read what is recorded, and enter nothing that is newly installed'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from graph" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from graph" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l max-rounds -d 'The most model calls that one turn may make [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ontology; and __fish_seen_subcommand_from learn" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand engines; and not __fish_seen_subcommand_from list run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand engines; and not __fish_seen_subcommand_from list run" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand engines; and not __fish_seen_subcommand_from list run" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand engines; and not __fish_seen_subcommand_from list run" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand engines; and not __fish_seen_subcommand_from list run" -f -a "list" -d 'List the engines, which reflect on unattended work, with each one\'s last run and the file of its prompt'
complete -c chime -n "__fish_chime_using_subcommand engines; and not __fish_seen_subcommand_from list run" -f -a "run" -d 'Run an engine now, whether or not it is on or has run today; it only proposes, or writes a wiki note'
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from list" -l no-update -d 'Do not write the default prompts where there are none'
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l max-rounds -d 'The most model calls that one turn may make [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand schedule; and not __fish_seen_subcommand_from show install remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand schedule; and not __fish_seen_subcommand_from show install remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand schedule; and not __fish_seen_subcommand_from show install remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand schedule; and not __fish_seen_subcommand_from show install remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand schedule; and not __fish_seen_subcommand_from show install remove" -f -a "show" -d 'Print the job that runs `chime run`'
complete -c chime -n "__fish_chime_using_subcommand schedule; and not __fish_seen_subcommand_from show install remove" -f -a "install" -d 'Have launchd or systemd start `chime run`, by default daily at 03:00'
complete -c chime -n "__fish_chime_using_subcommand schedule; and not __fish_seen_subcommand_from show install remove" -f -a "remove" -d 'Stop running `chime run` on a schedule'
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from show" -l at -d 'Run daily at this local time [default: 03:00]' -r
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from show" -l every -d 'Run at this interval instead, such as 6h' -r
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from show" -l scheduler -d 'The scheduler that runs the job [default: launchd on macOS, and systemd elsewhere]' -r -f -a "launchd\t''
systemd\t''"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from install" -l at -d 'Run daily at this local time [default: 03:00]' -r
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from install" -l every -d 'Run at this interval instead, such as 6h' -r
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from install" -l scheduler -d 'The scheduler that runs the job [default: launchd on macOS, and systemd elsewhere]' -r -f -a "launchd\t''
systemd\t''"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from install" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from install" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from remove" -l scheduler -d 'The scheduler that runs the job [default: launchd on macOS, and systemd elsewhere]' -r -f -a "launchd\t''
systemd\t''"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand schedule; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -f -a "list" -d 'List the saved conversations, most recent first'
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -f -a "show" -d 'Show a conversation\'s current branch, with the tools that were called'
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -f -a "export" -d 'Print a conversation as Markdown, or print its whole session file'
complete -c chime -n "__fish_chime_using_subcommand sessions; and not __fish_seen_subcommand_from list show export remove" -f -a "remove" -d 'Delete saved conversations, but keep the record of what they cost'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from export" -l format -d 'The output format: markdown has the current branch, and jsonl has all branches [default: markdown]' -r -f -a "markdown\t''
jsonl\t''"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from export" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from export" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from export" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from export" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand sessions; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand login" -l project -d 'The Google Cloud project [default: the one that gcloud uses]' -r
complete -c chime -n "__fish_chime_using_subcommand login" -l location -d 'The Google Cloud location [default: GOOGLE_CLOUD_LOCATION, or else global]' -r
complete -c chime -n "__fish_chime_using_subcommand login" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand login" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand login" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand login" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand logout" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand logout" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand logout" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand logout" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand ping" -l backend -d 'The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama' -r
complete -c chime -n "__fish_chime_using_subcommand ping" -l model -d 'Use this model for every tier' -r
complete -c chime -n "__fish_chime_using_subcommand ping" -l tier -d 'Use this tier for every message' -r -f -a "cheap\t''
balanced\t''
strong\t''"
complete -c chime -n "__fish_chime_using_subcommand ping" -l effort -d 'How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model\'s own]' -r -f -a "off\t''
low\t''
medium\t''
high\t''
max\t''"
complete -c chime -n "__fish_chime_using_subcommand ping" -l max-rounds -d 'The most model calls that one turn may make [default: 8]' -r
complete -c chime -n "__fish_chime_using_subcommand ping" -l max-tokens -d 'The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]' -r
complete -c chime -n "__fish_chime_using_subcommand ping" -l max-cost -d 'The most that one turn may cost, in US dollars, or off [default: 2]' -r
complete -c chime -n "__fish_chime_using_subcommand ping" -l timeout -d 'The longest time to wait while the provider sends nothing [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand ping" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand ping" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand ping" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand ping" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand route" -l backend -d 'The backend whose models to choose from [default: the one in use]' -r
complete -c chime -n "__fish_chime_using_subcommand route" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand route" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand route" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand route" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand tiers" -l backend -d 'The backend whose models to list [default: the one in use]' -r
complete -c chime -n "__fish_chime_using_subcommand tiers" -l timeout -d 'How long to wait for data from a catalogue during --sync' -r
complete -c chime -n "__fish_chime_using_subcommand tiers" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tiers" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tiers" -l sync -d 'First refresh prices, limits and efforts from models.dev and OpenRouter, and forget which models were found to be missing'
complete -c chime -n "__fish_chime_using_subcommand tiers" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tiers" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand cost" -l since -d 'Count only calls within this period, such as 7d, or since this date or time [default: all]' -r
complete -c chime -n "__fish_chime_using_subcommand cost" -l by -d 'Group the calls by this property' -r -f -a "model\t''
day\t''
session\t''
project\t''
task\t''
source\t'The kind of work: chat, code, run, index or peer'"
complete -c chime -n "__fish_chime_using_subcommand cost" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand cost" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand cost" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand cost" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "serve" -d 'Offer chime\'s commands as tools to an MCP client, on stdin and stdout or over HTTP'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "config" -d 'Print the settings that make an MCP client start chime as a server'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "list" -d 'List the user\'s MCP servers and peers, and this project\'s, without starting any'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "add" -d 'Add a server or a peer to ~/.chime/mcp.json'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "remove" -d 'Remove a server from ~/.chime/mcp.json, and delete its trust and its journal'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "tools" -d 'Connect to a server and list its tools, or show one tool with its arguments'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "call" -d 'Call one tool of a server; exit 1 if the tool reports a failure'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "batch" -d 'Run a JSON list of calls in order, over one connection; exit 1 if a tool reports a failure'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "trust" -d 'Set what a model may do with a server or a peer'
complete -c chime -n "__fish_chime_using_subcommand mcp; and not __fish_seen_subcommand_from serve config list add remove tools call batch trust journal" -f -a "journal" -d 'Show how each server\'s tools have changed, as far as chime has seen, without starting any server'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l as -d 'The caller\'s author name on the board and in the ledger [default: the client\'s name]' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l groups -d 'Offer only these commands or groups, such as doctor,handoff' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l wait-timeout -d 'How long jobs_wait waits if a call gives no timeout; many clients give up after 60s' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l http -d 'Serve Streamable HTTP at /mcp on this address, such as 127.0.0.1:8723 or a port alone' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l host -d 'A host name by which clients or a proxy reach this server; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l read-only -d 'Offer only the tools that change nothing and run nothing'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l share-model -d 'Let clients put questions to your model, with no tools, for at most `capPeerUsd` a day'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l no-auth -d 'Require no token, for a client that cannot send a header; loopback only'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l without-tls -d 'Allow an address other than loopback, although chime has no TLS to protect the token'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from serve" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -l as -d 'The client\'s author name on the board and in the ledger [default: CLIENT]' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -l groups -d 'Offer only these commands or groups, such as doctor,handoff' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -l read-only -d 'Offer only the tools that change nothing and run nothing'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -l share-model -d 'Let clients put questions to your model, with no tools, for at most `capPeerUsd` a day'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from config" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -l url -d 'The URL of a Streamable HTTP server' -r -f
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -s H -l header -d 'A header to send to an HTTP server, such as \'Authorization: Bearer ${TOKEN}\'; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -s e -l env -d 'An environment variable for the program, which inherits almost none; repeatable' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -l cwd -d 'The folder in which the program starts [default: your home folder]' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from tools" -l timeout -d 'How long a server or peer may take [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from tools" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from tools" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from tools" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from tools" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from call" -l args -l arguments -d 'The tool\'s arguments, as a JSON object' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from call" -l timeout -d 'How long a server or peer may take [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from call" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from call" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from call" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from call" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from batch" -l calls -d 'The calls, as a JSON list' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from batch" -l timeout -d 'How long a server or peer may take [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from batch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from batch" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from batch" -l stop-on-error -d 'Stop after the first call that fails'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from batch" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from batch" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from trust" -l timeout -d 'How long `allow` waits for the list of tools' -r
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from trust" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from trust" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from trust" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from trust" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from journal" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from journal" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from journal" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand mcp; and __fish_seen_subcommand_from journal" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -f -a "list" -d 'List the other chimes among your servers, with what each reports and what this machine may do with it'
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -f -a "ask" -d 'Put a question to a peer\'s model, which has no tools; the peer pays, and must serve with --share-model'
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -f -a "drill" -d 'Start two throwaway nodes on loopback, and prove their exchange over stdio and HTTP; exit 1 if a step fails'
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -f -a "report" -d 'Show what this machine tells its peers of itself: its level of trust, its drift, and the state of its plan'
complete -c chime -n "__fish_chime_using_subcommand peers; and not __fish_seen_subcommand_from list ask drill report answer" -f -a "answer" -d 'Put one question to this machine\'s model, which has no tools and sees none of its files'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from list" -l timeout -d 'How long a server or peer may take [default: 60s]' -r
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from ask" -l timeout -d 'How long the peer may take [default: 5m]' -r
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from ask" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from ask" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from ask" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from ask" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from drill" -l timeout -d 'How long each of its commands may take' -r
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from drill" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from drill" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from drill" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from drill" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from report" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from report" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from report" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from report" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from answer" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from answer" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from answer" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand peers; and __fish_seen_subcommand_from answer" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand setup" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand setup" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand setup" -l offer -d 'Ask first whether to set up'
complete -c chime -n "__fish_chime_using_subcommand setup" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand setup" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand self-test" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand self-test" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand self-test" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand self-test" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -f -a "list" -d 'List every setting, with its value and where that comes from'
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -f -a "get" -d 'Print one setting\'s value; --json adds where it comes from'
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -f -a "set" -d 'Save a setting in config.json, keeping the file\'s comments and other keys'
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -f -a "unset" -d 'Remove a setting from config.json'
complete -c chime -n "__fish_chime_using_subcommand config; and not __fish_seen_subcommand_from list get set unset check" -f -a "check" -d 'Check the settings, the CHIME_* variables and the other files that you edit; exit 1 if a value is not usable'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from get" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from get" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from get" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from get" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from set" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from set" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from set" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from set" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from unset" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from unset" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from unset" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from unset" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from check" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from check" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from check" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand config; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand themes; and not __fish_seen_subcommand_from list show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand themes; and not __fish_seen_subcommand_from list show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand themes; and not __fish_seen_subcommand_from list show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand themes; and not __fish_seen_subcommand_from list show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand themes; and not __fish_seen_subcommand_from list show" -f -a "list" -d 'List the colour themes: the built-in ones, yours in ~/.chime/themes, and those of packages'
complete -c chime -n "__fish_chime_using_subcommand themes; and not __fish_seen_subcommand_from list show" -f -a "show" -d 'Show a theme\'s colours, with a sample'
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand schema" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand schema" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand schema" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand schema" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tool; and not __fish_seen_subcommand_from call" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tool; and not __fish_seen_subcommand_from call" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tool; and not __fish_seen_subcommand_from call" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tool; and not __fish_seen_subcommand_from call" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand tool; and not __fish_seen_subcommand_from call" -f -a "call" -d 'Run a command from JSON arguments, with only the rights of a model'
complete -c chime -n "__fish_chime_using_subcommand tool; and __fish_seen_subcommand_from call" -l arguments -l args -d 'The tool\'s arguments, as a JSON object' -r
complete -c chime -n "__fish_chime_using_subcommand tool; and __fish_seen_subcommand_from call" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand tool; and __fish_seen_subcommand_from call" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tool; and __fish_seen_subcommand_from call" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand tool; and __fish_seen_subcommand_from call" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c chime -n "__fish_chime_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand completions" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand completions" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand completions" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand man" -l out -d 'Write every page into DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand man" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c chime -n "__fish_chime_using_subcommand man" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand man" -l json -d 'Print one JSON object'
complete -c chime -n "__fish_chime_using_subcommand man" -s h -l help -d 'Print help'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "status" -d 'Show each project\'s version, branch, changes and distance from its remote'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "fetch" -d 'Fetch every remote of each project, and list what is now behind'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "pull" -d 'Fetch each project, and fast-forward its current branch'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "exec" -d 'Run a command in each project, and group the output by project'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "branches" -d 'List the local branches with their state, age and distance from the default branch'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "disk" -d 'List the build and dependency folders by their size on disk'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "log" -d 'List your recent commits on all local branches, by day'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "doctor" -d 'Score how healthy each project is, and print a fix for each finding'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "trends" -d 'Show how each project\'s score has moved, from what `doctor --record` has stored'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "dashboard" -d 'Serve a page on this machine that shows whether all is well, what was done, and what awaits you'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "check" -d 'Run each project\'s quick gate: a check command, declared or inferred from its scripts or toolchain'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "health" -d 'Check whether each project\'s site is up'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "iterate" -d 'Review the work in progress: its scope, what to keep, what to change, and what to run next'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "projects" -d 'List, find and register your projects'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "ledger" -d 'Exchange sealed proposals and reviews as files, in the format of `cw ledger`'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "handoff" -d 'Propose and review work on the local board'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "memory" -d 'Keep a notebook for each project'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "index" -d 'Index a project, and search its code by meaning'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "wiki" -d 'Keep and search notes that are not about one project'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "web" -d 'Read a page as Markdown, and search the web'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "colima" -d 'Keep Colima\'s disk small'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "chat" -d 'Talk with a model that runs chime\'s commands for you'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "ask" -d 'Ask a model one question, which it answers by running chime\'s commands'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "code" -d 'Have a model edit this project, with its commands in a sandbox and an undo for each turn'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "undo" -d 'Revert the file changes of the last turn of `chime code`, or of `review apply`, in this project'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "redo" -d 'Reapply the turn that `chime undo` reverted, unless one of its files has changed since'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "file" -d 'Read, search and edit files with the coding agent\'s tools'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "shell" -d 'Run a shell command in the project\'s sandbox; exit 1 if it fails'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "shell-output" -d 'Show a background command\'s state, and its output since the last look'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "shell-stop" -d 'End a background command and all that it started, and show its last output'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "shell-forward" -d 'Ask the user to let their browser reach a port that a background command listens on'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "git-branch" -d 'Make a new branch at the current commit and switch to it; no file changes'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "commit" -d 'Commit only these paths, with git\'s hooks off; a model needs the user\'s consent'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "todo" -d 'Show the user the list of steps for a multi-step task; send the whole list each time'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "show-plan" -d 'In plan mode, show the user a plan; if they accept it, the mode becomes build'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "request-network-access" -d 'Ask the user to let this session\'s commands reach some hosts'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "skills" -d 'List and read the coding agent\'s skills'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "hooks" -d 'List the agent\'s hooks, and trust a project\'s'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "extensions" -d 'Add and update packages of skills, commands and hooks'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "subagent" -d 'Delegate to subagents; each sees only its task and returns a report'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "ask-parent" -d 'As a subagent, ask your parent one question and wait for the answer'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "agents" -d 'List the kinds of subagent, and give one a task'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "jobs" -d 'Watch, answer, stop and resume subagents'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "missions" -d 'Group related jobs, with their decisions and links'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "run" -d 'Work through the task list unattended, in private clones, and leave verified proposals'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "briefing" -d 'Show the health of unattended work, what it did, and what awaits you; exit 1 if the health is red'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "review" -d 'Apply, reject or retry what awaits you'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "trust" -d 'Show and set what `chime run` may do'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "cycles" -d 'See each cycle\'s phases, calls and cost'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "drift" -d 'Show whether unattended work strays from its tasks, changes its ways, or repeats itself'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "tasks" -d 'Keep the task list of `chime run`'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "estimate" -d 'Predict the cost of the open tasks from earlier ones, without calling a model'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "split" -d 'Tell by fixed rules whether a task is really several tasks; with --propose, a model drafts the parts'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "escalations" -d 'See and clear the tasks that keep failing'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "mutations" -d 'Approve or reject the lasting changes that agents suggest'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "ontology" -d 'See and change what `chime run` uses, tries and has retired'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "engines" -d 'Let a model reflect on unattended work, and make proposals'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "schedule" -d 'Run `chime run` from launchd or systemd'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "sessions" -d 'Read and remove saved conversations'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "login" -d 'Sign in to Google through gcloud, or choose another backend as the default'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "logout" -d 'Forget the saved login'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "ping" -d 'Check that a backend works by making one tiny call'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "route" -d 'Show which tier and model a message would go to, and why'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "tiers" -d 'List each tier\'s models, with their prices'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "cost" -d 'Show what model calls have cost, and the current rate of spending'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "mcp" -d 'Serve chime\'s commands over MCP, and call other MCP servers'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "peers" -d 'See how other chimes stand, and ask their models'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "setup" -d 'Set up chime step by step: a model, your projects\' folder, web search, the index, a theme and your name'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "self-test" -d 'Try the sandbox, undo, git, your settings and your stored data on this machine; exit 1 if a probe fails'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "config" -d 'Show and change settings'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "themes" -d 'List and preview the colour themes'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "schema" -d 'Print the JSON Schema of a command\'s arguments and of its --json report'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "tool" -d 'Call a command as a tool, the way a model does'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "completions" -d 'Print a shell\'s completion script, which completes project names too'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "man" -d 'Print a manual page as roff, or write them all to a folder'
complete -c chime -n "__fish_chime_using_subcommand help; and not __fish_seen_subcommand_from status fetch pull exec branches disk log doctor trends dashboard check health iterate projects ledger handoff memory index wiki web colima chat ask code undo redo file shell shell-output shell-stop shell-forward git-branch commit todo show-plan request-network-access skills hooks extensions subagent ask-parent agents jobs missions run briefing review trust cycles drift tasks estimate split escalations mutations ontology engines schedule sessions login logout ping route tiers cost mcp peers setup self-test config themes schema tool completions man help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "list" -d 'List the registered projects'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "show" -d 'Show a registered project\'s details: kind, summary, mantra, remotes, URL and gates'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "path" -d 'Print a registered project\'s folder, for `cd`'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "add" -d 'Register a folder, inferring its kind, remotes, version source and gate'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "set" -d 'Change registered projects: their tags, URL, name, folder, gate or tests'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "remove" -d 'Remove a project from the registry, leaving its folder untouched'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "prune" -d 'Remove the registered projects whose folder is gone'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "scan" -d 'Find the projects under a folder, and infer each one\'s kind, remotes, version source and gate'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from projects" -f -a "clone" -d 'Clone the registered projects that are missing, each remote under its name'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "list" -d 'Verify a handoff inbox (a folder of ledger entries) and show what is pending; exit 1 if one is refused'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "show" -d 'Show one entry of the inbox with its reviews; exit 1 if the entry is refused'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "verify" -d 'Check that entries are intact (not that they are approved); exit 1 if one is refused'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "apply" -d 'Verify a proposal and print its diff for `git apply`; chime does not run git itself'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "status" -d 'Exit 0 only if the inbox verifies and someone other than the author has approved the proposal'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "propose" -d 'Print a sealed proposal, for another agent or repository to verify'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "review" -d 'Print a sealed review of a proposal, or of something outside the ledger such as a pull request'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ledger" -f -a "sign" -d 'Sign an intact entry with an SSH key, writing FILE.sig beside it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from handoff" -f -a "list" -d 'List the open handoffs, which are proposals on the local board'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from handoff" -f -a "show" -d 'Show a proposal with its reviews and their consensus; exit 0 whatever the consensus is'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from handoff" -f -a "status" -d 'Show a proposal with its reviews, and exit 0 only while it is accepted'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from handoff" -f -a "propose" -d 'Put a proposal on the local board, for other agents to review'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from handoff" -f -a "review" -d 'Vote or comment on a proposal, or on something outside the board such as a pull request'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from handoff" -f -a "panel" -d 'Have several models each review a proposal, and record their own verdicts on the board'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from handoff" -f -a "close" -d 'Close a proposal; later reviews do not reopen it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "show" -d 'Show a project\'s notebook, and the repository\'s own PROJECT_MEMORY.md if it has one'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "add" -d 'Add a note to a project\'s notebook, to remember it in later sessions'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "remove" -d 'Remove a note from a project\'s notebook; exit 1 if none matches'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "search" -d 'Search all notebooks for notes that have every given word; exit 1 if none does'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "search" -d 'Find code by meaning or name; exit 1 if nothing matches'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "build" -d 'Index this project, with a vector for each chunk'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "update" -d 'Index and embed what has changed, and resume embedding if it was paused'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "status" -d 'Show what the index holds, and what was left out and why'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "estimate" -d 'Estimate the tokens and cost of embedding the chunks that have no vector, without sending anything'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "tags" -d 'List the tags that `.index_tag` files give to folders'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "watch" -d 'Keep the index fresh until Ctrl-C, and print a line for each change'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from index" -f -a "clear" -d 'Remove this project\'s index, with its vectors and your consent to a remote provider'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from wiki" -f -a "list" -d 'List the wiki\'s pages'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from wiki" -f -a "show" -d 'Print a wiki page'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from wiki" -f -a "add" -d 'Write a wiki page'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from wiki" -f -a "remove" -d 'Move a page to the wiki\'s .trash'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from wiki" -f -a "search" -d 'Search the user\'s wiki and notebooks, best match first; exit 1 if nothing matches'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from web" -f -a "fetch" -d 'Read a web page as Markdown, or a PDF as text, about 24 KB at a time'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from web" -f -a "search" -d 'Search the web, if the wiki has no answer; exit 1 if nothing is found'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from colima" -f -a "status" -d 'Show how large Colima\'s disk is, what fills it, and what could be reclaimed'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from colima" -f -a "preview" -d 'Show what `colima clean`, or with --deep `colima compact`, would do'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from colima" -f -a "clean" -d 'Give Colima\'s unused disk space back to the host, with no downtime'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from colima" -f -a "compact" -d 'Shrink Colima\'s disk as far as possible, restarting the VM only if cleaning is not enough'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from colima" -f -a "recover" -d 'Finish or undo an interrupted compaction'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from colima" -f -a "schedule" -d 'Run `colima clean` from launchd or systemd'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from file" -f -a "read" -d 'Show a text file, with each line\'s anchor for editing, or look at an image'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from file" -f -a "write" -d 'Create a file and its folders, or overwrite a file that has been read'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from file" -f -a "replace" -d 'Replace the whole lines from one anchor to another, or one piece of old text; empty text deletes'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from file" -f -a "insert" -d 'Add lines before or after an anchor'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from file" -f -a "undo" -d 'Revert the last write, replace or insert in a file; exit 1 if the file has changed since'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from file" -f -a "find" -d 'Find files by name, skipping ignored ones; exit 1 if none matches'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from file" -f -a "grep" -d 'Search files, skipping ignored ones, and show anchored lines; exit 1 if none matches'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from skills" -f -a "list" -d 'List the project\'s skills, your own and those of your packages; exit 3 if a skill\'s file is invalid'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from skills" -f -a "show" -d 'Show a skill\'s instructions, and the folder that holds its other files'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from hooks" -f -a "list" -d 'List your hooks, your packages\' and this project\'s; exit 3 if a hook\'s file is invalid'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from hooks" -f -a "trust" -d 'Let this project\'s hooks run, for as long as their text stays as it is'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from extensions" -f -a "list" -d 'List the installed packages, with what each holds and runs'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from extensions" -f -a "add" -d 'Install a package of skills, commands, agents, themes, hooks and MCP servers'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from extensions" -f -a "update" -d 'Fetch packages again, and pin each to its latest commit'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from extensions" -f -a "remove" -d 'Remove chime\'s copy of a package; its source is left alone'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from agents" -f -a "list" -d 'List the project\'s agents, your own and the built-in ones; exit 3 if an agent file is invalid'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from agents" -f -a "show" -d 'Show an agent\'s rights, model and prompt'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from agents" -f -a "run" -d 'Give one agent a task, as a job that can be watched, steered and resumed'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "list" -d 'List the latest 20 jobs, and any older job that is running, is waiting, was killed or has a patch to apply'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "show" -d 'Show a job: its task, state, cost and report, and what it is waiting for'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "wait" -d 'Wait for a job, print its report, and exit with its code'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "steer" -d 'Send a running job a message, which it reads after its current tool calls'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "reply" -d 'Answer a job that is waiting, so that it continues'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "stop" -d 'Stop a job, its commands and its own subagents; its work is kept, and it can be resumed'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "resume" -d 'Continue a job that was interrupted, was stopped or failed; with a message, also one that is done'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "apply" -d 'Apply the changes in a job\'s copy to the project, as a step that `chime undo` can revert'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from jobs" -f -a "discard" -d 'Delete a job\'s copy without applying its changes; `jobs show --diff` still prints the patch'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from missions" -f -a "list" -d 'List the missions, including closed ones, with their state and cost'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from missions" -f -a "show" -d 'Show a mission: its objective, jobs, decisions, links, state and cost'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from missions" -f -a "add" -d 'Create a mission, which records a piece of work and groups its jobs; this starts no job'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from missions" -f -a "note" -d 'Record a decision on a mission; replies to its jobs are recorded automatically'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from missions" -f -a "link" -d 'Link a pull request or a CI run to a mission, or update the result of an existing link'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from missions" -f -a "close" -d 'Close a mission, so that no more jobs run under it; fails while one of its jobs is running'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from review" -f -a "each" -d 'Step through what awaits you, with one key for each; without a terminal, list it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from review" -f -a "list" -d 'List the patches, mutations, questions, denied hosts and parked tasks that await you'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from review" -f -a "show" -d 'Show a patch with its tests, witnesses, warnings, cost and diff, or any other item'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from review" -f -a "apply" -d 'Verify a patch\'s seal, apply it to the working tree, and close its proposal'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from review" -f -a "reject" -d 'Turn down a patch or a mutation, or take a question, a denied host or a parked task off the list'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from review" -f -a "retry" -d 'Reject a patch and reopen its task, or answer a question or a parked task; the next attempt gets your comment'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from trust" -f -a "show" -d 'Show what `chime run` may do, and whether its record supports more'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from trust" -f -a "set" -d 'Set a level of trust, whatever the record says. From then on, chime may lower it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from trust" -f -a "promote" -d 'Raise a level by one if the record supports that, and exit 1 if it does not'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from trust" -f -a "lock" -d 'Set T0, so that no task starts. Without --project, this locks every project'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from trust" -f -a "journal" -d 'List every change of a level, with who made it and why'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from cycles" -f -a "list" -d 'List the latest cycles with their time, calls and cost, and say what is running now'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from cycles" -f -a "show" -d 'Show a cycle\'s phases, and each attempt with the latency and fan-out of its rounds'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from cycles" -f -a "stats" -d 'Total the latest 300 results: the patches that were applied, the calls of each model, and the cost of each fan-out'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from cycles" -f -a "chronicle" -d 'Show the latest sections of the chronicle, the log of what the cycles and the engines did'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from tasks" -f -a "list" -d 'List the tasks in INBOX.md, including ticked ones'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from tasks" -f -a "show" -d 'Show a task with all its attempts and its latest result'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from tasks" -f -a "add" -d 'Add a task to the list that `chime run` works through'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from tasks" -f -a "done" -d 'Tick a task, so that no cycle works on it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from tasks" -f -a "remove" -d 'Remove a task from the list, with the lines that are indented under it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from tasks" -f -a "import" -d 'Add tasks from the doctor\'s findings or the board\'s proposals'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from escalations" -f -a "list" -d 'List the open tasks that have failed; a task is hot after two failures, and parked after three or at its cap'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from escalations" -f -a "summary" -d 'Count the attempts by tier, and the failures by kind'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from escalations" -f -a "clear" -d 'Reset tasks, so that their failures and their spending so far stop counting'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mutations" -f -a "list" -d 'List the suggested tasks, settings, skills, plans and notes that await a decision'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mutations" -f -a "show" -d 'Show everything that approving a mutation would do'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mutations" -f -a "propose" -d 'Suggest a further task, or a change of a setting; nothing happens until the user approves it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mutations" -f -a "approve" -d 'Approve a mutation, which makes the change that `mutations show` describes'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mutations" -f -a "reject" -d 'Reject a mutation without applying it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ontology" -f -a "list" -d 'List the skills, agents, MCP tools and versions of the plan, each with its state'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ontology" -f -a "show" -d 'Show an entity with its moves, its latest uses, and how tasks went with it and without it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ontology" -f -a "move" -d 'Move an entity one step on, from a live state to deprecated, or from deprecated or archived back to experimental'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ontology" -f -a "audit" -d 'Find trials that have stalled, what no task uses, and entities whose file is gone; exit 1 if there is any'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ontology" -f -a "graph" -d 'Show what each entity was learned from, is used by, and replaces'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from ontology" -f -a "learn" -d 'Draft a skill for like tasks that keep going wrong alike, try its examples in the sandbox, and queue it for you'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from engines" -f -a "list" -d 'List the engines, which reflect on unattended work, with each one\'s last run and the file of its prompt'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from engines" -f -a "run" -d 'Run an engine now, whether or not it is on or has run today; it only proposes, or writes a wiki note'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from schedule" -f -a "show" -d 'Print the job that runs `chime run`'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from schedule" -f -a "install" -d 'Have launchd or systemd start `chime run`, by default daily at 03:00'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from schedule" -f -a "remove" -d 'Stop running `chime run` on a schedule'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from sessions" -f -a "list" -d 'List the saved conversations, most recent first'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from sessions" -f -a "show" -d 'Show a conversation\'s current branch, with the tools that were called'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from sessions" -f -a "export" -d 'Print a conversation as Markdown, or print its whole session file'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from sessions" -f -a "remove" -d 'Delete saved conversations, but keep the record of what they cost'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "serve" -d 'Offer chime\'s commands as tools to an MCP client, on stdin and stdout or over HTTP'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "config" -d 'Print the settings that make an MCP client start chime as a server'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "list" -d 'List the user\'s MCP servers and peers, and this project\'s, without starting any'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "add" -d 'Add a server or a peer to ~/.chime/mcp.json'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "remove" -d 'Remove a server from ~/.chime/mcp.json, and delete its trust and its journal'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "tools" -d 'Connect to a server and list its tools, or show one tool with its arguments'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "call" -d 'Call one tool of a server; exit 1 if the tool reports a failure'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "batch" -d 'Run a JSON list of calls in order, over one connection; exit 1 if a tool reports a failure'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "trust" -d 'Set what a model may do with a server or a peer'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "journal" -d 'Show how each server\'s tools have changed, as far as chime has seen, without starting any server'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from peers" -f -a "list" -d 'List the other chimes among your servers, with what each reports and what this machine may do with it'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from peers" -f -a "ask" -d 'Put a question to a peer\'s model, which has no tools; the peer pays, and must serve with --share-model'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from peers" -f -a "drill" -d 'Start two throwaway nodes on loopback, and prove their exchange over stdio and HTTP; exit 1 if a step fails'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from peers" -f -a "report" -d 'Show what this machine tells its peers of itself: its level of trust, its drift, and the state of its plan'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from peers" -f -a "answer" -d 'Put one question to this machine\'s model, which has no tools and sees none of its files'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "list" -d 'List every setting, with its value and where that comes from'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "get" -d 'Print one setting\'s value; --json adds where it comes from'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "set" -d 'Save a setting in config.json, keeping the file\'s comments and other keys'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "unset" -d 'Remove a setting from config.json'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "check" -d 'Check the settings, the CHIME_* variables and the other files that you edit; exit 1 if a value is not usable'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from themes" -f -a "list" -d 'List the colour themes: the built-in ones, yours in ~/.chime/themes, and those of packages'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from themes" -f -a "show" -d 'Show a theme\'s colours, with a sample'
complete -c chime -n "__fish_chime_using_subcommand help; and __fish_seen_subcommand_from tool" -f -a "call" -d 'Run a command from JSON arguments, with only the rights of a model'
complete -c chime -n "__fish_chime_using_subcommand status" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand fetch" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand pull" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand exec" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand branches" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand disk" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand log" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand doctor" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand trends" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand check" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand health" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand iterate" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand self-iterate" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import doctor" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from show" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand memory; and __fish_seen_subcommand_from list" -f -a "(chime projects list --names 2>/dev/null) (__fish_complete_directories)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from show" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from path" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand projects; and __fish_seen_subcommand_from remove" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from show" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand wiki; and __fish_seen_subcommand_from remove" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand git-branch" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand skills; and __fish_seen_subcommand_from show" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand extensions; and __fish_seen_subcommand_from remove" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from show" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand agents; and __fish_seen_subcommand_from run" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand engines; and __fish_seen_subcommand_from run" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand themes; and __fish_seen_subcommand_from show" -f -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_prev_arg_in --project" -l project -x -a "(chime projects list --names 2>/dev/null)"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from show" -l at -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from show" -l every -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from show" -l scheduler -x -a "launchd systemd"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from show" -l profile -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from show" -l timeout -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from install" -l at -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from install" -l every -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from install" -l scheduler -x -a "launchd systemd"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from install" -l profile -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from install" -l timeout -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from remove" -l scheduler -x -a "launchd systemd"
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from remove" -l profile -x -a ""
complete -c chime -n "__fish_chime_using_subcommand colima; and __fish_seen_subcommand_from schedule; and __fish_seen_subcommand_from remove" -l timeout -x -a ""
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import; and __fish_seen_subcommand_from doctor" -l all
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import; and __fish_seen_subcommand_from doctor" -l root -x -a ""
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import; and __fish_seen_subcommand_from doctor" -l depth -x -a ""
complete -c chime -n "__fish_chime_using_subcommand tasks; and __fish_seen_subcommand_from import; and __fish_seen_subcommand_from doctor" -l tag -x -a ""
