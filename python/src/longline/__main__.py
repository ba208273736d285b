from longline._binary import main

main()
