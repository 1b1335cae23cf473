/*
 * tevl's own binary, run under another name, stands between tevl and a command that must leave no process
 * behind. A process group would miss those that start a session, and nobody would end it after a `kill -9`.
 */
#ifndef TEVL_SUPERVISOR_H
#define TEVL_SUPERVISOR_H

#define SUPERVISOR_NAME "tevl-supervisor"

/*
 * Runs the command until it exits, SIGTERM comes, or nobody reads standard error any more. Then kills every
 * descendant, and returns the command's status as a shell would give it.
 */
int supervisor_run(char **command);

#endif
