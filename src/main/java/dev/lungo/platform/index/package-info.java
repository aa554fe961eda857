/** One index of the workspace's files, and the watcher that keeps it current. */
@NullMarked
package dev.lungo.platform.index;

import org.jspecify.annotations.NullMarked;
