/**
 * Commands as the model sees them: {@code run_command}, which waits for one and cuts its output to
 * what matters, and the jobs that go on in the background.
 */
@NullMarked
package dev.lungo.jobs;

import org.jspecify.annotations.NullMarked;
