_chime_projects() {
    local -a names expl
    names=(${(f)"$(chime projects list --names 2>/dev/null)"})
    _wanted projects expl project compadd -a names
}

_chime_projects_or_folders() {
    _alternative 'projects:project:_chime_projects' 'folders:folder:_files -/'
}
