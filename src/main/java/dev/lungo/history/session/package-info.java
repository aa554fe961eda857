/**
 * Saved conversations. Each is one append-only file of JSON lines, which is also its audit log.
 * {@link dev.lungo.history.session.OpenSession} writes it as things happen, and resuming, exporting
 * and statistics read its records. Start reading at {@link dev.lungo.history.session.Sessions}.
 */
@NullMarked
package dev.lungo.history.session;

import org.jspecify.annotations.NullMarked;
