# Reads the help of every command (see describe.sh), and prints it in the given form.

/^usage: studygate / {
    name[++commands] = $3 ($4 ~ /^[a-z]+$/ ? " " $4 : "")
    usage[commands] = substr($0, length("usage: studygate " name[commands]) + 2)
    next
}
NF && summary[commands] == "" { summary[commands] = substr($0, 1, length($0) - 1) }
/^  \$ / { example[commands] = example[commands] substr($0, 3) "\n" }
/^  --/ {
    option = commands SUBSEP (++options[commands])
    split(substr($0, 5), columns, /   */)
    split(columns[1], words, " ")
    flag[option] = words[1]
    value[option] = words[2]
    purpose[option] = columns[2]
}

# The words that may stand for a placeholder such as text|json.
function choices(text) {
    gsub(/\[OPTION...\] ?|[][]/, "", text)
    if (text !~ /^[a-z0-9|-]+$/) return ""
    gsub(/\|/, " ", text)
    return text
}

function parent(i) { return name[i] ~ / / ? substr(name[i], 1, index(name[i], " ") - 1) : "" }
function word(i) { return substr(name[i], index(name[i], " ") + 1) }

function children(of,   i, list) {
    for (i = 1; i <= commands; i++) if (parent(i) == of) list = list word(i) " "
    return list
}

function replace(text, old, new,   at, done) {
    while ((at = index(text, old))) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

function roff(text) { return replace(replace(text, "\\", "\\e"), "-", "\\-") }
function quoted(text) { return "'" replace(text, "'", "'\\''") "'" }

function man(   i, j) {
    print ".TH STUDYGATE 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\nstudygate \\- decide from measurements whether a reduced-precision model ships"
    print ".SH SYNOPSIS\n.B studygate\n.I COMMAND\n.RI [ OPTION ...]\n.RI [ ARGUMENT ...]"
    print ".SH DESCRIPTION\nA study record is one YAML file that holds only measurements."
    print "studygate validates it, applies the rules on speedup, quality and determinism, and"
    print "renders the family's README section and the pull request's description."
    print "In CI it fails when one of those no longer agrees with the data.\n.PP"
    print "A PATH is a record, a folder of records, or \\- for standard input."
    print "With none, a command reads the records that the policy lists.\n.SH COMMANDS"
    for (i = 1; i <= commands; i++) {
        if (children(name[i]) != "") continue
        print ".SS \"" roff(name[i] " " usage[i]) "\"\n" roff(summary[i]) "."
        for (j = 1; j < options[i]; j++)
            print ".TP\n\\fB" roff("--" flag[i, j]) "\\fR \\fI" roff(value[i, j]) "\\fR\n" roff(purpose[i, j]) "."
        print ".PP\n.EX\n" replace(roff(example[i]), "'", "\\(aq") ".EE"
    }
    print ".SH EXIT STATUS\n.TP\n0\nAll is well.\n.TP\n1\nThe input was understood, and the answer is no."
    print ".TP\n2\nThere is no answer: an invalid record, an unreadable file, bad usage or a failed write."
    print ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off."
    print ".TP\n.B GITHUB_STEP_SUMMARY\nThe file that \\-\\-format github appends its summary to."
    print ".SH FILES\n.TP\n.I studygate.yaml\nThe project's policy, in its root."
    print ".SH EXAMPLES\n.EX\nstudygate init \\-\\-policy > studygate.yaml\nstudygate init mymodel > mymodel.yaml\nstudygate check mymodel.yaml\n.EE"
    print ".SH SEE ALSO\nThe manual in share/doc/studygate, and\n.B studygate explain\nfor each finding and term."
}

function bash(   i, j, flags) {
    print "_studygate() {\n    local now=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words="
    print "    case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in"
    print "    ' ' | 'help ') words='" children("") "help --version' ;;"
    for (i = 1; i <= commands; i++) {
        if (children(name[i]) != "") {
            print "    '" name[i] " ') words='" children(name[i]) "' ;;"
            continue
        }
        print "    '" name[i] " '*)\n        case $before,$now in"
        flags = ""
        for (j = 1; j <= options[i]; j++) {
            flags = flags "--" flag[i, j] " "
            if (value[i, j] != "") print "        --" flag[i, j] ",*) words='" choices(value[i, j]) "' ;;"
        }
        print "        *,-*) words='" flags "' ;;\n        *) words='" choices(usage[i]) "' ;;\n        esac\n        ;;"
    }
    print "    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$now\")\n}"
    print "complete -o default -F _studygate studygate"
}

function zsh_action(text) { return choices(text) == "" ? "_files" : "(" choices(text) ")" }

function zsh_menu(of,   i) {
    printf "    local -a menu=("
    for (i = 1; i <= commands; i++) if (parent(i) == of) printf "\n        %s", quoted(word(i) ":" summary[i])
    print ")\n    _describe command menu\n    ;;"
}

function zsh(   i, j) {
    print "#compdef studygate\ncase \"${words[2,CURRENT-1]} \" in\n' ' | 'help ')"
    zsh_menu("")
    for (i = 1; i <= commands; i++) {
        if (children(name[i]) != "") {
            print "'" name[i] " ')"
            zsh_menu(name[i])
            continue
        }
        printf "'%s '*)\n    shift %d words\n    (( CURRENT -= %d ))\n    _arguments", name[i], 1 + (parent(i) != ""), 1 + (parent(i) != "")
        for (j = 1; j <= options[i]; j++)
            printf " \\\n        %s", quoted("*--" flag[i, j] "[" replace(replace(purpose[i, j], "[", "("), "]", ")") "]" \
                (value[i, j] == "" ? "" : ":" value[i, j] ":" zsh_action(value[i, j])))
        print " \\\n        " quoted("*:argument:" zsh_action(usage[i])) "\n    ;;"
    }
    print "esac"
}

function fish(   i, j, when) {
    for (i = 1; i <= commands; i++) {
        when = parent(i) == "" ? "__fish_use_subcommand" : "__fish_seen_subcommand_from " parent(i) \
            "; and not __fish_seen_subcommand_from " children(parent(i))
        print "complete -c studygate -f -n " quoted(when) " -a " word(i) " -d " quoted(summary[i])
        when = "complete -c studygate -n " quoted("__fish_seen_subcommand_from " word(i))
        if (choices(usage[i]) != "") print when " -f -a " quoted(choices(usage[i]))
        for (j = 1; j <= options[i]; j++)
            print when " -l " flag[i, j] (choices(value[i, j]) != "" ? " -x -a " quoted(choices(value[i, j])) : \
                value[i, j] != "" ? " -r" : "") " -d " quoted(purpose[i, j])
    }
}

END {
    if (form == "man") man()
    else if (form == "bash") bash()
    else if (form == "zsh") zsh()
    else if (form == "fish") fish()
    else exit 2
}
