/* forks N COUNT: forks while other threads square N x N matrices. */
#include "squares.c"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int size;

static void *keepCalling(void *unused) {
  while (squares(size)) {
  }
  abort();
}

int main(int argc, char **argv) {
  size = atoi(argv[1]);
  pthread_t thread;
  for (int count = 0; count < 2; ++count)
    pthread_create(&thread, 0, keepCalling, 0);
  int status = 0;
  for (int left = atoi(argv[2]); left > 0 && !status; --left) {
    usleep(200);
    if (fork() == 0) {
      alarm(30);
      _exit(!squares(size));
    }
    wait(&status);
  }
  if (status)
    fprintf(stderr, "a child ended with status %#x\n", status);
  _exit(status != 0);
}
