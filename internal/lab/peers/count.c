//go:build ignore

// A plugin for qemu-user 7 (plugin API 1). At each system call whose first argument is MARK,
// it prints how many guest instructions have run.
#include <inttypes.h>
#include <stdio.h>

typedef uint64_t plugin_id;
struct block;
size_t qemu_plugin_tb_n_insns(const struct block *);
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *, int op, void *counter, uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, void (*)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_syscall_cb(plugin_id, void (*)(plugin_id, unsigned, int64_t, uint64_t));

enum { ADD_U64 = 0 };
int qemu_plugin_version = 1;
static uint64_t total;

static void translated(plugin_id id, struct block *b) {
	qemu_plugin_register_vcpu_tb_exec_inline(b, ADD_U64, &total, qemu_plugin_tb_n_insns(b));
}

// The other seven arguments of the call are left undeclared.
static void called(plugin_id id, unsigned cpu, int64_t number, uint64_t first) {
	if (first == MARK) {
		printf("%" PRIu64 "\n", total);
		fflush(stdout);
	}
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
	qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
	qemu_plugin_register_vcpu_syscall_cb(id, called);
	return 0;
}
